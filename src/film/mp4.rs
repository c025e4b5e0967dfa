//! Frames through ffmpeg into an MP4.

use std::io::{ErrorKind, Write};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use anyhow::{Context, Result, bail};
use quarterstep_sim::output::TemporaryFolder;

pub fn has_ffmpeg() -> bool {
    Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output().is_ok()
}

/// The first H.264 encoder that this ffmpeg has. Its own choice can be one that browsers cannot play.
fn encoder() -> Result<&'static str> {
    const ENCODERS: [&str; 4] = ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"];
    let listed = match Command::new("ffmpeg").arg("-encoders").stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!(
                "an MP4 needs ffmpeg, which is not installed. Install it, or render a .gif instead"
            )
        }
        listed => listed.context("cannot start ffmpeg")?.stdout,
    };
    let listed = String::from_utf8_lossy(&listed);
    let found = ENCODERS.into_iter().find(|name| listed.split_whitespace().any(|it| it == *name));
    found.context(
        "this ffmpeg has no H.264 encoder. Install one with libx264, or render a .gif instead",
    )
}

pub struct Mp4 {
    ffmpeg: Child,
    folder: TemporaryFolder,
    /// Its errors, which are read meanwhile so that their pipe cannot fill.
    complaints: Option<JoinHandle<std::io::Result<String>>>,
}

impl Mp4 {
    const FILE: &str = "movie.mp4";

    /// ffmpeg is given none of the user's words: it writes a file of our naming, in a folder of ours.
    pub fn new([width, height]: [u32; 2], rate: u32) -> Result<Self> {
        let (folder, mut command) = (TemporaryFolder::new()?, Command::new("ffmpeg"));
        command.args(["-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24"]);
        command.args(["-s", &format!("{width}x{height}"), "-r", &rate.to_string(), "-i", "-"]);
        // Players need this pixel format, which needs even sides. They guess the colours unless told.
        command.args([
            "-vf",
            "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,\
            format=yuv420p,setparams=color_primaries=bt709:color_trc=bt709:colorspace=bt709",
        ]);
        command.args(["-c:v", encoder()?, "-movflags", "+faststart", Self::FILE]);
        command.current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::null());
        let mut ffmpeg = command.stderr(Stdio::piped()).spawn().context("cannot start ffmpeg")?;
        let errors = ffmpeg.stderr.take();
        let complaints = errors.map(|it| std::thread::spawn(|| std::io::read_to_string(it)));
        Ok(Self { ffmpeg, folder, complaints })
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        // Not an `io::Error`, which would be taken for a reader closing our own output.
        if self.ffmpeg.stdin.as_mut().is_none_or(|input| input.write_all(pixels).is_err()) {
            self.wait()?;
            bail!("ffmpeg stopped early");
        }
        Ok(())
    }

    /// ffmpeg can report success after a full disk has cut its file short, so any complaint fails.
    fn wait(&mut self) -> Result<()> {
        let status = self.ffmpeg.wait()?;
        if let Some(Ok(complaints)) = self.complaints.take().map(JoinHandle::join)
            && let Some(first) = complaints.context("ffmpeg failed")?.lines().next()
        {
            bail!("ffmpeg failed: {first}");
        }
        anyhow::ensure!(status.success(), "ffmpeg failed: {status}");
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.wait()?;
        Ok(std::fs::read(self.folder.path().join(Self::FILE))?)
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}
