use std::io::{self, Write};
use std::path::Path;

/// Writes a file whole or not at all: a failure leaves the old one as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, so that the link stays one.
    let path = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = std::fs::metadata(&path).ok();
    // A pipe or a device has no old contents to keep, and must not be replaced by a file.
    if existing.as_ref().is_some_and(|it| !it.is_file() && !it.is_dir()) {
        return std::fs::write(&path, bytes);
    }
    let existing = existing.map(|metadata| metadata.permissions());
    if existing.as_ref().is_some_and(std::fs::Permissions::readonly) {
        return Err(io::Error::other("the file is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    let mut file =
        tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    file.write_all(bytes)?;
    if let Some(permissions) = existing {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
