//! The pictures of materials, on the GPU.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use quarterstep_sim::import::materials::{Finish, Picture, Sampler, Wrap};
use three_d::{Context, Interpolation, Mipmap, Program, Texture2D, Wrapping};

/// Floors are seen at a slant, and would blur without it.
const ANISOTROPY: u32 = 8;

/// Goes by a picture's address, which the weak pointer keeps from being used again.
type Uploaded = BTreeMap<(usize, Sampler), (Weak<Picture>, Texture2D)>;

pub struct Textures {
    context: Context,
    white: Texture2D,
    uploaded: RefCell<Uploaded>,
}

impl Textures {
    pub fn new(context: &Context) -> Self {
        let white = super::color_texture(context, 1, 1);
        white.fill(&[[u8::MAX; 4]]);
        Self { context: context.clone(), white, uploaded: RefCell::default() }
    }

    /// Frees those whose level or rig has gone.
    pub fn drop_unused(&self) {
        self.uploaded.borrow_mut().retain(|_, (picture, _)| picture.strong_count() > 0);
    }

    /// Sets the program's `picture` and `cutoff`. With no picture, it is white and has no holes.
    pub fn bind(&self, program: &Program, finish: Option<&Finish>) {
        program.use_uniform("cutoff", finish.map_or(0.0, |finish| finish.cutoff));
        let Some(Finish { picture: Some(picture), sampler, .. }) = finish else {
            return program.use_texture("picture", &self.white);
        };
        let mut uploaded = self.uploaded.borrow_mut();
        let (_, texture) = uploaded
            .entry((Arc::as_ptr(picture).addr(), *sampler))
            .or_insert_with(|| (Arc::downgrade(picture), self.upload(picture, *sampler)));
        program.use_texture("picture", texture);
    }

    fn upload(&self, picture: &Picture, sampler: Sampler) -> Texture2D {
        let [across, down] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => Wrapping::Repeat,
            Wrap::Mirror => Wrapping::MirroredRepeat,
            Wrap::Clamp => Wrapping::ClampToEdge,
        });
        let mut from_close = Interpolation::Linear;
        let mut mipmap = Mipmap { max_ratio: ANISOTROPY, ..Mipmap::default() };
        if sampler.is_pixelated {
            from_close = Interpolation::Nearest;
            mipmap.max_ratio = 1;
        }
        let texture = Texture2D::new_empty::<[u8; 4]>(
            &self.context,
            picture.width as u32,
            picture.height as u32,
            Interpolation::Linear,
            from_close,
            Some(mipmap),
            across,
            down,
        );
        texture.fill(&picture.pixels);
        texture
    }
}
