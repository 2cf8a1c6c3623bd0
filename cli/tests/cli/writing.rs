//! What `--out` does to the file that is there.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output};

/// Runs `snapshot --out` after these commands of the shell.
fn snapshot_to(out: &Path, preparation: &str) -> Output {
    Command::new("sh")
        .args(["-c", &format!("{preparation}\nexec \"$@\""), "sh", env!("CARGO_BIN_EXE_axsnap")])
        .args(["snapshot", concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/shop.ax.json")])
        .arg("--out")
        .arg(out)
        .output()
        .unwrap()
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("page.txt");
    fs::write(&out, "yesterday's page").unwrap();
    // To a process that may write no byte, the disk is full.
    let output = snapshot_to(&out, "trap '' XFSZ; ulimit -f 0");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{output:?}");
    assert_eq!(fs::read_to_string(&out).unwrap(), "yesterday's page");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn links_permissions_and_pipes_stay_what_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let (link, file) = (folder.path().join("link"), folder.path().join("file"));
    let mode = || file.metadata().unwrap().permissions().mode() & 0o777;
    symlink("file", &link).unwrap();
    assert!(snapshot_to(&link, "umask 022").status.success());
    assert_eq!(mode(), 0o644);
    fs::set_permissions(&file, Permissions::from_mode(0o660)).unwrap();
    assert!(snapshot_to(&link, "umask 022").status.success());
    assert_eq!(mode(), 0o660);
    assert!(link.is_symlink());

    let piped = snapshot_to(Path::new("/dev/fd/1"), "").stdout;
    assert!(piped.starts_with(b"page "));
    assert_eq!(piped, fs::read(&file).unwrap());
}
