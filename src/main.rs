//! The `quarterstep` binary.

fn main() -> std::process::ExitCode {
    quarterstep::App::new().run()
}
