//! Finds a browser on this machine.

use std::env;
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};

const COMMANDS: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
];

/// The browser that was asked for, else that of `AXSNAP_BROWSER`, else any that is installed.
pub(super) fn browser(asked: Option<&Path>) -> Result<PathBuf> {
    let from_environment = env::var_os("AXSNAP_BROWSER").filter(|path| !path.is_empty());
    let found = match asked.or(from_environment.as_deref().map(Path::new)) {
        Some(path) if path.is_file() => std::path::absolute(path).map_err(|e| e.to_string()),
        Some(path) => on_path(path).ok_or(format!("there is no browser at {}", path.display())),
        None => COMMANDS
            .iter()
            .find_map(|command| on_path(Path::new(command)))
            .or_else(|| usual_places().into_iter().find(|path| path.is_file()))
            .ok_or("found no Chromium, Chrome or Edge".to_owned()),
    };
    found.map_err(|fault| {
        let advice = "install one, or give its path in --browser or AXSNAP_BROWSER";
        Error::new(ErrorKind::Launch, format!("{fault}; {advice}"))
    })
}

fn on_path(command: &Path) -> Option<PathBuf> {
    let mut file = command.as_os_str().to_owned();
    file.push(env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join(&file)).find(|path| path.is_file())
}

fn usual_places() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let (roots, files): (Vec<Option<PathBuf>>, &[&str]) = match env::consts::OS {
        "macos" => (
            vec![Some("/".into()), variable("HOME")],
            &[
                "Applications/Chromium.app/Contents/MacOS/Chromium",
                "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            ],
        ),
        "windows" => (
            ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"].map(variable).into(),
            &[
                r"Chromium\Application\chrome.exe",
                r"Google\Chrome\Application\chrome.exe",
                r"Microsoft\Edge\Application\msedge.exe",
            ],
        ),
        _ => (
            vec![Some("/".into())],
            &[
                "usr/bin/chromium",
                "opt/google/chrome/chrome",
                "opt/microsoft/msedge/msedge",
                "snap/bin/chromium",
            ],
        ),
    };
    files.iter().flat_map(|file| roots.iter().flatten().map(move |root| root.join(file))).collect()
}
