//! The one way in which a user's file is written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// Replaces a file in one step, so that a failure leaves the old one whole.
///
/// The file keeps its permissions, and a link to it stays a link. A device or a pipe, such as
/// `/dev/stdout`, is written to.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let permissions = match File::options().write(true).open(path) {
        Ok(mut old) if !old.metadata()?.is_file() => return old.write_all(content),
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    swap_in(path, content, |draft| {
        let file = File::create_new(draft)?;
        permissions.clone().map_or(Ok(()), |old| file.set_permissions(old)).map(|()| file)
    })
}

/// The same for a file that only its owner may read.
pub(crate) fn replace_private_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    swap_in(path, content, |draft| options.write(true).create_new(true).open(draft))
}

fn swap_in(
    path: &Path,
    content: &[u8],
    create: impl FnMut(&Path) -> io::Result<File>,
) -> io::Result<()> {
    let file = behind_links(path)?;
    let mut draft =
        tempfile::Builder::new().prefix(".axsnap-").make_in(folder_of(&file), create)?;
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}

/// Where a path leads. Unlike `canonicalize`, it needs no file to be there yet.
pub(crate) fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(next);
    }
    Err(io::Error::other("its links go round in a circle"))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
