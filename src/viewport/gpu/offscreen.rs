//! Gets an OpenGL context with nothing on the screen.

use std::sync::Arc;

use anyhow::{Context, Result};
use eframe::{egui, glow};

/// Runs `draw` with a current context: straight from the driver where that is possible, and
/// otherwise that of a window that is never shown.
pub fn with_offscreen_context<T>(draw: impl FnOnce(Arc<glow::Context>) -> Result<T>) -> Result<T> {
    #[cfg(target_os = "linux")]
    if let Some((_current, gl)) = surfaceless_context() {
        return draw(Arc::new(gl));
    }

    let mut drawn = None;
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_visible(false),
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|creation| {
        drawn = creation.gl.clone().map(draw);
        // An error is the way to leave the event loop before it shows a first frame.
        Err("finished".into())
    });
    // So this always fails, and only `drawn` says whether it got as far as a context.
    _ = eframe::run_native("Quarterstep", options, create);
    let advice = if cfg!(target_os = "linux") {
        "On Debian or Ubuntu, install libegl1 and libgl1-mesa-dri"
    } else {
        "Update the graphics driver. A remote desktop or a virtual machine may have none"
    };
    drawn.with_context(|| format!("no OpenGL 3.3 driver was found. {advice}"))?
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn surfaceless_context()
-> Option<(glutin::api::egl::context::PossiblyCurrentContext, glow::Context)> {
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
    use glutin::display::GlDisplay;

    Device::query_devices().ok()?.find_map(|device| {
        let template =
            ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
        // SAFETY: these calls are unsafe only for the raw window handles that they can be given,
        // and none is given. The functions are loaded after the context is made current.
        unsafe {
            let display = Display::with_device(&device, None).ok()?;
            let config = display.find_configs(template).ok()?.next()?;
            let context = display.create_context(&config, &attributes.build(None)).ok()?;
            let current = context.make_current_surfaceless().ok()?;
            Some((
                current,
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)),
            ))
        }
    })
}
