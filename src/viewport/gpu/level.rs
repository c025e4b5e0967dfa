//! Draws the level: into the picture, and into the depth pictures that shade it.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use quarterstep_sim::Level;
use three_d::{
    ClearState, Context, CoreError, Cull, Program, RenderStates, VertexBuffer, Viewport,
};

use super::Frame;
use super::depths::{Depths, SUN, sun_view};
use super::level_mesh::LevelMesh;
use super::textures::Textures;
use super::uniforms::{eye_of, matrix, program, rgb, vector};
use crate::theme;
use crate::viewport::veil::Hidden;

#[derive(Clone, Copy)]
pub enum Pass<'a> {
    Picture { depths: &'a Depths, pixels_per_point: f32 },
    DepthFromEye,
}

/// A level on the GPU.
struct Uploaded {
    level: Arc<Level>,
    read_materials: usize,
    hidden: Hidden,
    meshes: Vec<LevelMesh>,
}

pub struct LevelPainter {
    context: Context,
    picture_program: Program,
    /// The same shader, up to where it knows what is cut away.
    depth_program: Program,
    caster_program: Program,
    uploaded: Option<Uploaded>,
}

fn world_from_body(frame: &Frame, mesh: &LevelMesh) -> three_d::Mat4 {
    let Some(body) = mesh.body else { return matrix(Mat4::IDENTITY) };
    let (position, rotation) = frame.level.bodies()[body].pose(frame.level_time);
    matrix(Mat4::from_rotation_translation(rotation, position))
}

fn section_of(frame: &Frame) -> three_d::Vec4 {
    frame.section.unwrap_or(glam::Vec4::W).to_array().into()
}

impl LevelPainter {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        let vertex = include_str!("../../../shaders/level.vert");
        let depth_only =
            concat!("#define DEPTH_ONLY\n", include_str!("../../../shaders/level.frag"));
        Ok(Self {
            context: context.clone(),
            picture_program: program!(context, "level")?,
            depth_program: Program::from_source(context, vertex, depth_only)?,
            caster_program: program!(context, "caster")?,
            uploaded: None,
        })
    }

    pub fn upload(&mut self, frame: &Frame) {
        if let Some(uploaded) = &self.uploaded
            && Arc::ptr_eq(&uploaded.level, &frame.level)
            && uploaded.read_materials == frame.read_materials
            && uploaded.hidden == frame.hidden
        {
            return;
        }
        let mut meshes = Vec::new();
        for batch in frame.level.drawn_of(|key| !frame.hidden.contains(key)) {
            meshes.extend(LevelMesh::all(&self.context, &batch, frame.read_materials > 0));
        }
        self.uploaded = Some(Uploaded {
            level: frame.level.clone(),
            read_materials: frame.read_materials,
            hidden: frame.hidden.clone(),
            meshes,
        });
    }

    fn meshes(&self) -> impl Iterator<Item = &LevelMesh> {
        self.uploaded.iter().flat_map(|uploaded| &uploaded.meshes)
    }

    pub fn draw_depths(
        &self,
        frame: &Frame,
        depths: &Depths,
        textures: &Textures,
    ) -> Result<(), CoreError> {
        let Depths { from_sun, from_eye } = depths;
        from_sun.as_depth_target().clear(ClearState::depth(1.0)).write::<CoreError>(|| {
            self.draw_casters(frame, Viewport::new_at_origo(from_sun.width(), from_sun.height()));
            Ok(())
        })?;
        from_eye.as_depth_target().clear(ClearState::depth(1.0)).write::<CoreError>(|| {
            self.draw(
                frame,
                Pass::DepthFromEye,
                textures,
                Viewport::new_at_origo(from_eye.width(), from_eye.height()),
            );
            Ok(())
        })?;
        Ok(())
    }

    fn draw_casters(&self, frame: &Frame, viewport: Viewport) {
        let program = &self.caster_program;
        program.use_uniform("clip_from_world", matrix(sun_view(frame).0));
        program.use_uniform("section", section_of(frame));
        // The sun sees the back of a room's ceiling. Leaving that out keeps the room lit.
        let fronts_only = RenderStates { cull: Cull::Back, ..RenderStates::default() };
        for mesh in self.meshes() {
            program.use_uniform("world_from_body", world_from_body(frame, mesh));
            program.use_vertex_attribute("position", &mesh.positions);
            program.draw_arrays(fronts_only, viewport, mesh.positions.vertex_count());
        }

        program.use_uniform("section", three_d::Vec4::unit_w());
        program.use_uniform("world_from_body", matrix(Mat4::IDENTITY));
        let sketch = &frame.sketch;
        let coated = sketch.coated.iter().map(|it| &it.triangles);
        for solids in
            coated.chain([&sketch.solids, &sketch.figure]).filter(|it| !it.positions.is_empty())
        {
            let positions = VertexBuffer::new_with_data(&self.context, &solids.positions);
            program.use_vertex_attribute("position", &positions);
            program.draw_arrays(RenderStates::default(), viewport, positions.vertex_count());
        }
    }

    pub fn draw(&self, frame: &Frame, pass: Pass, textures: &Textures, viewport: Viewport) {
        let program = match pass {
            Pass::Picture { depths, pixels_per_point } => {
                self.set_lighting(frame, depths, viewport);
                self.picture_program.use_uniform("pixels_per_point", pixels_per_point);
                &self.picture_program
            }
            Pass::DepthFromEye => &self.depth_program,
        };
        let lens = &frame.sketch.lens;
        let subject = frame.subject;
        let cutaway =
            frame.cutaway.map_or([-1.0; 3], |hole| [hole.radius, hole.softness, hole.strength]);
        program.use_uniform("clip_from_world", matrix(lens.clip_from_world));
        program.use_uniform("eye", eye_of(lens));
        program.use_uniform("subject", vector(subject.center).extend(subject.radius));
        program.use_uniform("subject_base", vector(subject.base));
        program.use_uniform("subject_up", vector(subject.rotation * Vec3::Y));
        program.use_uniform("cutaway", three_d::Vec3::from(cutaway));
        program.use_uniform("is_game_camera", i32::from(frame.is_game_camera));
        program.use_uniform("section", section_of(frame));

        for mesh in self.meshes() {
            program.use_uniform("is_rock", i32::from(mesh.is_rock));
            program.use_uniform("world_from_body", world_from_body(frame, mesh));
            program.use_vertex_attribute("position", &mesh.positions);
            program.use_vertex_attribute("normal", &mesh.normals);
            if let Pass::Picture { .. } = pass {
                let covering = mesh.covering.as_ref();
                program.use_uniform("is_covered", i32::from(covering.is_some()));
                textures.bind(program, covering.and_then(|it| it.finish.as_ref()));
                if let Some(covering) = covering {
                    program.use_vertex_attribute("uv", &covering.uvs);
                    program.use_vertex_attribute("tint", &covering.tints);
                }
                program.use_vertex_attribute("crease", &mesh.creases);
                program.use_vertex_attribute("albedo", &mesh.albedos);
            }
            program.draw_arrays(RenderStates::default(), viewport, mesh.positions.vertex_count());
        }
    }

    fn set_lighting(&self, frame: &Frame, depths: &Depths, viewport: Viewport) {
        let program = &self.picture_program;
        let lens = &frame.sketch.lens;
        let (least, greatest) = frame.level.bounds();
        let (sun_from_world, sun_pixel) = sun_view(frame);
        program.use_uniform("haze", rgb(theme::SKY));
        program.use_uniform("heights", three_d::vec2(least.y, greatest.y.max(least.y + 2.0)));
        program.use_uniform("has_shadows", i32::from(frame.has_shadows));
        program.use_uniform("sun", vector(SUN).extend(sun_pixel));
        program.use_uniform("sun_from_world", matrix(sun_from_world));
        program.use_uniform(
            "world_from_clip",
            matrix(lens.clip_from_world.as_dmat4().inverse().as_mat4()),
        );
        program
            .use_uniform("viewport", three_d::vec2(viewport.width as f32, viewport.height as f32));
        program.use_depth_texture("sun_depths", &depths.from_sun);
        program.use_depth_texture("eye_depths", &depths.from_eye);
    }
}
