//! Runs the real `paperstage` command on a game in a temporary folder.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::folders::contents;

/// Long enough for the busiest machine. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// A game in a folder of its own, with room beside it.
pub struct Project(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("")).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A game of one scene, `scenes/main.txt`.
    pub fn of(scene: &str) -> Self {
        Self::new(&[("scenes/main.txt", scene)])
    }

    /// From the game's root.
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("我的 game").join(path)
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    /// Copies a folder into the game, as `to`.
    pub fn copy_folder(&self, from: &std::path::Path, to: &str) {
        let to = std::path::Path::new(to);
        contents(from).for_each(|(path, bytes)| self.write(to.join(path).to_str().unwrap(), bytes));
    }

    /// The command in the game's root, with no display. `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_paperstage"));
        command.args(arguments.split_whitespace()).current_dir(self.path("")).env("TMPDIR", self.0.path());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("it was killed"), stdout, stderr }
    }

    /// The lines of a command that must have succeeded.
    pub fn json(&self) -> Vec<Value> {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A child process that ends with the test.
pub struct Owned(pub Child);

impl Owned {
    pub fn status(&mut self) -> Option<i32> {
        eventually("the end of the process", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A game that is playing with `--trace`.
pub struct Playing {
    pub process: Owned,
    lines: Receiver<Value>,
    /// The outcome of each save that has been read past.
    pub reloads: Vec<String>,
}

impl Playing {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.arg("--trace").stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { process: Owned(child), lines, reloads: Vec::new() }
    }

    /// Reads on to the first line that is wanted.
    #[track_caller]
    pub fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let (deadline, mut last) = (Instant::now() + PATIENCE, Value::Null);
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(line) = self.lines.recv_timeout(left)
        {
            self.reloads.extend(line["reload"].as_str().map(str::to_owned));
            if wanted(&line) {
                return line;
            }
            last = line;
        }
        panic!("the line never came; saves: {:?}; last line: {last}", self.reloads);
    }

    #[track_caller]
    pub fn state(&mut self) -> Value {
        self.until(|line| line["tick"].is_u64())
    }

    /// Whether the next save was `applied` or `rejected`.
    #[track_caller]
    pub fn reload(&mut self) -> Value {
        self.until(|line| line["reload"].is_string())["reload"].take()
    }

    /// Lets the game play for at least this many more ticks, and gives the last state.
    #[track_caller]
    pub fn pass(&mut self, ticks: usize) -> Value {
        self.reloads
            .extend(self.lines.try_iter().filter_map(|line| line["reload"].as_str().map(str::to_owned)));
        (0..ticks).map(|_| self.state()).collect::<Vec<_>>().pop().unwrap()
    }
}

/// Tries until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(answer) = attempt() {
            return answer;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("waited in vain for {what}");
}
