//! What the worker needs of the operating system.

use std::fs::File;
use std::io;
use std::time::Duration;

use dbg_breakpoint::{DebuggerPresence, is_debugger_present};

/// Moves the requests and the replies off standard input and output, before any of the library's code
/// runs. What it prints then goes to standard error, and what it reads is empty.
pub fn take_pipes() -> io::Result<(File, File)> {
    #[cfg(unix)]
    let (requests, replies, nothing) = {
        use std::os::fd::AsFd;
        let requests = io::stdin().as_fd().try_clone_to_owned()?;
        (requests, io::stdout().as_fd().try_clone_to_owned()?, c"/dev/null")
    };
    #[cfg(windows)]
    let (requests, replies, nothing) = {
        use std::os::windows::io::AsHandle;
        let requests = io::stdin().as_handle().try_clone_to_owned()?;
        (requests, io::stdout().as_handle().try_clone_to_owned()?, c"NUL")
    };
    // SAFETY: these only change which files the standard descriptors are.
    let has_failed = unsafe {
        libc::dup2(libc::open(nothing.as_ptr(), libc::O_RDONLY), 0) < 0 || libc::dup2(2, 1) < 0
    };
    if has_failed {
        return Err(io::Error::last_os_error());
    }

    // A sweep may crash it a thousand times.
    #[cfg(unix)]
    // SAFETY: the limit is a live struct.
    unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
    }
    Ok((requests.into(), replies.into()))
}

/// Lets out what the library has printed, which a crash would lose.
pub fn flush_prints() {
    // SAFETY: null means every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

pub fn allow_debuggers() {
    // Many systems let only a parent attach, unless the process says otherwise.
    #[cfg(target_os = "linux")]
    // SAFETY: it takes no pointer.
    unsafe {
        libc::prctl(libc::PR_SET_PTRACER, libc::PR_SET_PTRACER_ANY, 0, 0, 0);
    }
}

/// Returns once a debugger has attached and let the process go on.
pub fn wait_for_debugger() {
    while !matches!(is_debugger_present(), Some(DebuggerPresence::Detected)) {
        std::thread::sleep(Duration::from_millis(20));
    }
    // An editor may still be setting its breakpoints.
    std::thread::sleep(Duration::from_millis(300));
}

/// Ends at once, with any process that the library has started. None of the library's code runs.
pub fn exit() -> ! {
    // SAFETY: neither takes a pointer. The group is the worker's own, or else there is none of this number.
    unsafe {
        #[cfg(unix)]
        libc::kill(-libc::getpid(), libc::SIGKILL);
        libc::_exit(0)
    }
}
