//! Draws a frame with three-d into a multisampled target, and copies that to where egui paints.

use std::sync::Arc;

use eframe::egui::{Color32, PaintCallbackInfo};
use eframe::glow::{self, HasContext};
use glam::Mat4;
use quarterstep_sim::Level;
use three_d::{
    Blend, ClearState, Context, CoreError, DepthTest, InstanceBuffer, Program, RenderStates,
    RenderTargetMultisample, ScissorBox, Texture2D, VertexBuffer, Viewport, WriteMask,
};

use super::level_mesh::LevelMesh;
use super::textures::Textures;
use super::{Frame, color_texture};
use crate::theme;
use crate::viewport::sketch::{Membranes, Strokes, Triangles};
use crate::viewport::veil::Hidden;

const SAMPLES: u32 = 4;
/// How strongly a shape shows through what is in front of it.
const HIDDEN_OPACITY: f32 = 0.26;

const GHOST_OPACITY: f32 = 0.5;
const DIMMED_WHERE_HIDDEN: [(DepthTest, f32); 2] =
    [(DepthTest::Greater, HIDDEN_OPACITY), (DepthTest::LessOrEqual, 1.0)];

macro_rules! program {
    ($context:expr, $name:literal) => {
        Program::from_source(
            $context,
            include_str!(concat!("../../../shaders/", $name, ".vert")),
            include_str!(concat!("../../../shaders/", $name, ".frag")),
        )
    };
}

pub struct Renderer {
    context: Context,
    level_program: Program,
    solid_program: Program,
    membrane_program: Program,
    stroke_program: Program,
    blit_program: Program,
    quad: VertexBuffer<[f32; 2]>,
    textures: Textures,
    level: Option<Uploaded>,
    canvases: [Option<Canvas>; 2],
}

/// A level on the GPU.
struct Uploaded {
    level: Arc<Level>,
    read_materials: usize,
    hidden: Hidden,
    meshes: Vec<LevelMesh>,
}

struct Canvas {
    target: RenderTargetMultisample<[u8; 4], f32>,
    picture: Texture2D,
    /// What `picture` shows. Moving the pointer over a panel need not draw the scene again.
    shown: Option<Arc<Frame>>,
}

fn rgb(color: Color32) -> three_d::Vec3 {
    let [r, g, b, _] = color.to_normalized_gamma_f32();
    three_d::vec3(r, g, b)
}

fn vector(vector: glam::Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

fn matrix(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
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
            level_program: program!(&context, "level")?,
            solid_program: program!(&context, "solid")?,
            membrane_program: program!(&context, "membrane")?,
            stroke_program: program!(&context, "stroke")?,
            blit_program: program!(&context, "blit")?,
            quad: VertexBuffer::new_with_data(&context, &corners),
            textures: Textures::new(&context),
            level: None,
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
            shown: None,
        });
        if canvas.shown.as_ref() != Some(frame) {
            self.upload(frame);
            self.textures.drop_unused();
            let sky = rgb(theme::SKY);
            canvas
                .target
                .clear(ClearState::color_and_depth(sky.x, sky.y, sky.z, 1.0, 1.0))
                .write::<CoreError>(|| {
                self.draw(frame, Viewport::new_at_origo(width, height), info.pixels_per_point);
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

    fn upload(&mut self, frame: &Frame) {
        if let Some(uploaded) = &self.level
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
        let level = frame.level.clone();
        self.level = Some(Uploaded {
            level,
            read_materials: frame.read_materials,
            hidden: frame.hidden.clone(),
            meshes,
        });
    }

    fn draw(&self, frame: &Frame, viewport: Viewport, pixels_per_point: f32) {
        let sketch = &frame.sketch;
        // As a homogeneous point, an orthographic view's eye is a direction.
        let eye = match sketch.lens.flat_depth {
            Some(_) => vector(sketch.lens.towards_eye(glam::Vec3::ZERO)).extend(0.0),
            None => vector(sketch.lens.eye).extend(1.0),
        };
        for program in
            [&self.level_program, &self.solid_program, &self.membrane_program, &self.stroke_program]
        {
            program.use_uniform("clip_from_world", matrix(sketch.lens.clip_from_world));
            program.use_uniform_if_required("eye", eye);
            program.use_uniform_if_required("pixels_per_point", pixels_per_point);
        }
        self.draw_level(frame, viewport);
        for coated in &sketch.coated {
            let uvs = VertexBuffer::new_with_data(&self.context, &coated.uvs);
            self.solid_program.use_vertex_attribute("uv", &uvs);
            self.textures.bind(&self.solid_program, coated.finish.as_ref());
            self.draw_triangles(&coated.triangles, [(RenderStates::default(), 1.0)], viewport);
        }
        self.textures.bind(&self.solid_program, None);
        self.draw_triangles(&sketch.solids, [(RenderStates::default(), 1.0)], viewport);
        self.draw_triangles(
            &sketch.fills,
            DIMMED_WHERE_HIDDEN.map(|(test, opacity)| (see_through(test), opacity)),
            viewport,
        );
        self.draw_membranes(&sketch.membranes, viewport);
        self.draw_strokes(&sketch.strokes, DIMMED_WHERE_HIDDEN, viewport);
        // Depth goes first, so that only a ghost's nearest surface is seen.
        let depth_only = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        let passes = [(depth_only, 1.0), (see_through(DepthTest::LessOrEqual), GHOST_OPACITY)];
        self.draw_triangles(&sketch.ghosts, passes, viewport);
        self.draw_strokes(&sketch.strokes_on_top, [(DepthTest::Always, 1.0)], viewport);
    }

    fn draw_level(&self, frame: &Frame, viewport: Viewport) {
        let (program, subject) = (&self.level_program, frame.subject);
        program.use_uniform("haze", rgb(theme::SKY));
        program.use_uniform("subject", vector(subject.center).extend(subject.radius));
        program.use_uniform("subject_base", vector(subject.base));
        let cutaway =
            frame.cutaway.map_or([-1.0; 3], |hole| [hole.radius, hole.softness, hole.strength]);
        program.use_uniform("cutaway", three_d::Vec3::from(cutaway));
        let section = frame.section.unwrap_or(glam::Vec4::W);
        program.use_uniform("section", three_d::Vec4::from(section.to_array()));
        let (least, greatest) = frame.level.bounds();
        program.use_uniform("heights", three_d::vec2(least.y, greatest.y.max(least.y + 2.0)));

        for mesh in self.level.iter().flat_map(|uploaded| &uploaded.meshes) {
            let mut world_from_body = Mat4::IDENTITY;
            let mut albedo = if mesh.is_rock { theme::ROCK } else { theme::LEVEL };
            if let Some(body) = mesh.body {
                let (position, rotation) = frame.level.bodies()[body].pose(frame.level_time);
                world_from_body = Mat4::from_rotation_translation(rotation, position);
                albedo = theme::MOVING_BODY;
            }
            let covering = mesh.covering.as_ref();
            program.use_uniform("is_covered", i32::from(covering.is_some()));
            self.textures.bind(program, covering.and_then(|it| it.finish.as_ref()));
            if let Some(covering) = covering {
                program.use_vertex_attribute("uv", &covering.uvs);
                program.use_vertex_attribute("tint", &covering.tints);
            }
            program.use_uniform("is_rock", i32::from(mesh.is_rock));
            program.use_uniform("world_from_body", matrix(world_from_body));
            program.use_uniform("albedo", rgb(albedo));
            program.use_vertex_attribute("position", &mesh.positions);
            program.use_vertex_attribute("normal", &mesh.normals);
            program.use_vertex_attribute("crease", &mesh.creases);
            program.draw_arrays(RenderStates::default(), viewport, mesh.positions.vertex_count());
        }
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
