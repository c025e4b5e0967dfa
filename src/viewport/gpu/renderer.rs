//! Draws a frame with three-d into a multisampled target, and copies that to where egui paints.

use std::sync::Arc;

use eframe::egui::PaintCallbackInfo;
use eframe::glow::{self, HasContext};
use three_d::{
    Blend, ClearState, Context, CoreError, DepthTest, InstanceBuffer, Program, RenderStates,
    RenderTargetMultisample, ScissorBox, Texture2D, VertexBuffer, Viewport, WriteMask,
};

use super::depths::Depths;
use super::level::{LevelPainter, Pass};
use super::textures::Textures;
use super::uniforms::{eye_of, matrix, program, rgb};
use super::{Frame, color_texture};
use crate::theme;
use crate::viewport::sketch::{DEPTH_BIAS, Ghost, Membranes, Strokes, Triangles};

const SAMPLES: u32 = 4;
/// How strongly a shape shows through what is in front of it.
const HIDDEN_OPACITY: f32 = 0.26;

const GHOST_OPACITY: f32 = 0.6;
const DIMMED_WHERE_HIDDEN: [(DepthTest, f32); 2] =
    [(DepthTest::Greater, HIDDEN_OPACITY), (DepthTest::LessOrEqual, 1.0)];

pub struct Renderer {
    context: Context,
    level: LevelPainter,
    solid_program: Program,
    ghost_program: Program,
    membrane_program: Program,
    stroke_program: Program,
    blit_program: Program,
    quad: VertexBuffer<[f32; 2]>,
    textures: Textures,
    canvases: [Option<Canvas>; 2],
}

struct Canvas {
    target: RenderTargetMultisample<[u8; 4], f32>,
    picture: Texture2D,
    depths: Depths,
    /// What `picture` shows. Moving the pointer over a panel need not draw the scene again.
    shown: Option<Arc<Frame>>,
}

fn see_through(depth_test: DepthTest) -> RenderStates {
    RenderStates {
        write_mask: WriteMask::COLOR,
        depth_test,
        blend: Blend::TRANSPARENCY,
        ..Default::default()
    }
}

impl Renderer {
    pub fn new(gl: Arc<glow::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        let corners = [[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, -1.0], [1.0, 1.0], [0.0, 1.0]];
        Ok(Self {
            level: LevelPainter::new(&context)?,
            solid_program: program!(&context, "solid")?,
            ghost_program: program!(&context, "ghost", "solid")?,
            membrane_program: program!(&context, "membrane")?,
            stroke_program: program!(&context, "stroke")?,
            blit_program: program!(&context, "blit")?,
            quad: VertexBuffer::new_with_data(&context, &corners),
            textures: Textures::new(&context),
            canvases: [None, None],
            context,
        })
    }

    #[allow(unsafe_code)]
    pub fn paint(&mut self, frame: &Arc<Frame>, info: &PaintCallbackInfo) -> Result<(), CoreError> {
        let area = info.viewport_in_pixels();
        let (width, height) = (area.width_px.max(1) as u32, area.height_px.max(1) as u32);
        // SAFETY: this only reads a binding of the current context.
        let destination =
            unsafe { self.context.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) };

        let fits =
            |canvas: &Canvas| (canvas.picture.width(), canvas.picture.height()) == (width, height);
        let mut canvas = self.canvases[frame.view].take().filter(fits).unwrap_or_else(|| Canvas {
            target: RenderTargetMultisample::new(&self.context, width, height, SAMPLES),
            picture: color_texture(&self.context, width, height),
            depths: Depths::new(&self.context, width, height),
            shown: None,
        });
        if canvas.shown.as_ref() != Some(frame) {
            self.level.upload(frame);
            self.textures.drop_unused();
            if frame.has_shadows {
                self.level.draw_depths(frame, &canvas.depths, &self.textures)?;
            }
            let sky = rgb(theme::SKY);
            canvas
                .target
                .clear(ClearState::color_and_depth(sky.x, sky.y, sky.z, 1.0, 1.0))
                .write::<CoreError>(|| {
                self.draw(
                    frame,
                    &canvas.depths,
                    Viewport::new_at_origo(width, height),
                    info.pixels_per_point,
                );
                Ok(())
            })?;
            canvas.target.resolve_color_to(&canvas.picture.as_color_target(None));
            canvas.shown = Some(frame.clone());
        }

        // SAFETY: `destination` was bound a moment ago, and nothing has deleted it.
        unsafe { self.context.bind_framebuffer(glow::FRAMEBUFFER, destination) };
        let viewport = Viewport { x: area.left_px, y: area.from_bottom_px, width, height };
        self.context.set_scissor(ScissorBox::from(viewport));
        self.blit_program.use_texture("picture", &canvas.picture);
        let copy = RenderStates {
            write_mask: WriteMask::COLOR,
            depth_test: DepthTest::Always,
            ..Default::default()
        };
        self.blit_program.use_vertex_attribute("corner", &self.quad);
        self.blit_program.draw_arrays(copy, viewport, 6);
        self.canvases[frame.view] = Some(canvas);
        Ok(())
    }

    fn draw(&self, frame: &Frame, depths: &Depths, viewport: Viewport, pixels_per_point: f32) {
        let sketch = &frame.sketch;
        let eye = eye_of(&sketch.lens);
        for program in
            [&self.solid_program, &self.ghost_program, &self.membrane_program, &self.stroke_program]
        {
            program.use_uniform("clip_from_world", matrix(sketch.lens.clip_from_world));
            program.use_uniform_if_required("eye", eye);
            program.use_uniform_if_required("pixels_per_point", pixels_per_point);
        }
        self.level.draw(
            frame,
            Pass::Picture { depths, pixels_per_point },
            &self.textures,
            viewport,
        );
        if frame.cutaway.is_some() && !frame.is_game_camera {
            self.textures.bind(&self.solid_program, None);
            self.draw_triangles(
                &sketch.figure,
                [(see_through(DepthTest::Greater), HIDDEN_OPACITY)],
                viewport,
            );
        }
        for coated in &sketch.coated {
            let uvs = VertexBuffer::new_with_data(&self.context, &coated.uvs);
            self.solid_program.use_vertex_attribute("uv", &uvs);
            self.textures.bind(&self.solid_program, coated.finish.as_ref());
            self.draw_triangles(&coated.triangles, [(RenderStates::default(), 1.0)], viewport);
        }
        self.textures.bind(&self.solid_program, None);
        for solids in [&sketch.solids, &sketch.figure] {
            self.draw_triangles(solids, [(RenderStates::default(), 1.0)], viewport);
        }
        self.draw_triangles(
            &sketch.fills,
            DIMMED_WHERE_HIDDEN.map(|(test, opacity)| (see_through(test), opacity)),
            viewport,
        );
        self.draw_membranes(&sketch.membranes, viewport);
        self.draw_strokes(&sketch.strokes, DIMMED_WHERE_HIDDEN, viewport);
        self.draw_ghosts(&sketch.ghosts, viewport);
        self.draw_strokes(&sketch.strokes_on_top, [(DepthTest::Always, 1.0)], viewport);
    }

    fn draw_triangles<const N: usize>(
        &self,
        triangles: &Triangles,
        passes: [(RenderStates, f32); N],
        viewport: Viewport,
    ) {
        let (program, context) = (&self.solid_program, &self.context);
        let [positions, normals] = [&triangles.positions, &triangles.normals]
            .map(|data| VertexBuffer::new_with_data(context, data));
        let tints = VertexBuffer::new_with_data(context, &triangles.tints);
        for (states, opacity) in passes.into_iter().filter(|_| !triangles.tints.is_empty()) {
            program.use_uniform("opacity", opacity);
            program.use_vertex_attribute("position", &positions);
            program.use_vertex_attribute("normal", &normals);
            program.use_vertex_attribute("tint", &tints);
            program.draw_arrays(states, viewport, tints.vertex_count());
        }
    }

    fn draw_ghosts(&self, ghosts: &[Ghost], viewport: Viewport) {
        let program = &self.ghost_program;
        self.textures.bind(program, None);
        // They are set back a little, so that the actor wins where the two are in one place.
        program.use_uniform("set_back", DEPTH_BIAS);
        program.use_uniform("opacity", GHOST_OPACITY);
        let upload = |data| VertexBuffer::new_with_data(&self.context, data);
        let buffers: Vec<_> = ghosts
            .iter()
            .map(|it| [upload(&it.solids.positions), upload(&it.solids.normals)])
            .collect();

        // Depth goes first, so that only the nearest surface of any ghost is seen.
        let depth_only = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        for states in [depth_only, see_through(DepthTest::LessOrEqual)] {
            for (ghost, [positions, normals]) in ghosts.iter().zip(&buffers) {
                program.use_uniform("offset", three_d::Vec3::from(ghost.offset.to_array()));
                program.use_uniform("tint", three_d::Vec4::from(ghost.tint));
                program.use_vertex_attribute("position", positions);
                program.use_vertex_attribute("normal", normals);
                program.draw_arrays(states, viewport, positions.vertex_count());
            }
        }
    }

    fn draw_membranes(&self, Membranes { triangles, places }: &Membranes, viewport: Viewport) {
        if places.is_empty() {
            return;
        }
        let (program, context) = (&self.membrane_program, &self.context);
        let vectors =
            [("position", &triangles.positions), ("normal", &triangles.normals), ("place", places)]
                .map(|(name, data)| (name, VertexBuffer::new_with_data(context, data)));
        let tints = VertexBuffer::new_with_data(context, &triangles.tints);
        vectors.iter().for_each(|(name, buffer)| program.use_vertex_attribute(name, buffer));
        program.use_vertex_attribute("tint", &tints);
        program.draw_arrays(see_through(DepthTest::LessOrEqual), viewport, tints.vertex_count());
    }

    fn draw_strokes<const N: usize>(
        &self,
        strokes: &Strokes,
        passes: [(DepthTest, f32); N],
        viewport: Viewport,
    ) {
        let program = &self.stroke_program;
        let [starts, ends, tints] = [&strokes.starts, &strokes.ends, &strokes.tints]
            .map(|data| InstanceBuffer::new_with_data(&self.context, data));
        program
            .use_uniform("viewport", three_d::vec2(viewport.width as f32, viewport.height as f32));
        for (depth_test, opacity) in passes.into_iter().filter(|_| !strokes.tints.is_empty()) {
            program.use_uniform("opacity", opacity);
            program.use_vertex_attribute("corner", &self.quad);
            program.use_instance_attribute("start", &starts);
            program.use_instance_attribute("end", &ends);
            program.use_instance_attribute("tint", &tints);
            program.draw_arrays_instanced(
                see_through(depth_test),
                viewport,
                6,
                tints.instance_count(),
            );
        }
    }
}
