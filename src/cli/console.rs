//! On Windows, a double-click gives a program with commands a console window that it has no use for.

use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};

use windows_sys::Win32::System::Console::{GetConsoleProcessList, GetConsoleWindow};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

/// Set for the program that was started again.
const HIDDEN: &str = "QUARTERSTEP_CONSOLE_IS_HIDDEN";

/// Whether there is a console on the screen, and no shell shares it.
#[expect(unsafe_code, reason = "the standard library cannot ask this")]
fn has_console_to_itself() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list is as long as it is said to be, and the window is not used.
    unsafe {
        GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 && !GetConsoleWindow().is_null()
    }
}

/// Returns whether this program should now end. The new one has a console with no window, which
/// its workers and compilers inherit. With none at all, each of those would open its own.
pub fn start_again_without_it() -> bool {
    if std::env::var_os(HIDDEN).is_some() || !has_console_to_itself() {
        return false;
    }
    let Ok(program) = std::env::current_exe() else { return false };
    let mut command = Command::new(program);
    command.args(std::env::args_os().skip(1)).env(HIDDEN, "1").creation_flags(CREATE_NO_WINDOW);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_ok()
}

/// An error that was printed where nobody can see it is shown in a box too.
pub fn show_if_unseen(error: &anyhow::Error) {
    if std::env::var_os(HIDDEN).is_some() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Quarterstep").set_description(format!("{error:#}")).show();
    }
}
