//! The author's commands, and the key that every host gives each of them.

/// What the author can ask of a running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Quit,
    Restart,
    Hitboxes,
    Pause,
    Back,
    Forward,
    Slow,
    Mode,
    Meter,
}

/// A key's name, and what the bar and `--help` say that it does.
pub struct ToolKey {
    pub tool: Tool,
    pub name: &'static str,
    pub does: &'static str,
}

/// While the tools are on, a game never sees these keys.
pub const TOOL_KEYS: &[ToolKey] = &[
    ToolKey { tool: Tool::Pause, name: "F6", does: "pause" },
    ToolKey { tool: Tool::Back, name: "F7", does: "back" },
    ToolKey { tool: Tool::Forward, name: "F8", does: "forward" },
    ToolKey { tool: Tool::Slow, name: "F9", does: "slow" },
    ToolKey { tool: Tool::Hitboxes, name: "F1", does: "hitboxes" },
    ToolKey { tool: Tool::Mode, name: "F2", does: "on save" },
    ToolKey { tool: Tool::Meter, name: "F3", does: "frame time" },
    ToolKey { tool: Tool::Restart, name: "F5", does: "restart" },
    ToolKey { tool: Tool::Quit, name: "Esc", does: "quit" },
];

/// All of them in one line.
#[cfg(feature = "desktop")]
pub fn tool_keys() -> String {
    TOOL_KEYS.iter().map(|key| format!("{} {}", key.name, key.does)).collect::<Vec<_>>().join(", ")
}
