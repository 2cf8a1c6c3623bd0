use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder in which the runner works.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    pub fn runner(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bench-runner"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> String {
        succeed(&mut self.runner(words))
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).expect(file)
    }

    pub fn results(&self) -> Value {
        serde_json::from_str(&self.read("results.json")).unwrap()
    }
}

/// What a run that must succeed printed.
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn fails_with(command: &mut Command, complaint: &str) {
    let output = command.output().unwrap();
    has(&String::from_utf8_lossy(&output.stderr), complaint);
    assert_eq!(output.status.code(), Some(2));
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
