//! The one table of keys. Dispatch, the footer, the help screen and `docs/keys.md` all come from it.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::to_input_request;

use super::action::{Action, Move};

/// A group of keys. Several are in force at once, and the first that has a key decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Variables,
    Panes,
    Search,
    Ticks,
    Words,
    Devices,
    Units,
    Editor,
    Line,
    Export,
    Profiles,
    Presets,
    Findings,
    Question,
    Reader,
    Dialog,
    /// Where letters are not typed, they can move.
    Letters,
    Anywhere,
}

pub struct Binding {
    pub keys: &'static [&'static str],
    pub action: Action,
    pub hint: Hint,
    pub help: &'static str,
}

/// A key's word in the footer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Always(&'static str),
    IfRoom(&'static str),
    Never,
}

pub struct Group {
    pub context: Context,
    pub title: &'static str,
    pub bindings: &'static [Binding],
}

const fn key(keys: &'static [&str], action: Action, hint: Hint, help: &'static str) -> Binding {
    Binding { keys, action, hint, help }
}

#[rustfmt::skip]
pub static KEYS: &[Group] = {
    use {Action as A, Hint::*};
    &[
    Group { context: Context::Variables, title: "Variables", bindings: &[
        key(&["Enter"], A::Confirm, Always("edit"), "Open the editor"),
        key(&["f"], A::Fix, Always("fix"), "Apply the fix for the variable's first finding"),
        key(&["Space"], A::Toggle, IfRoom("flip"), "Cycle a switch: inherited, on, off"),
        key(&["d", "Delete"], A::Inherit, IfRoom("inherit"), "Back to inherited: the profile does not name it"),
        key(&["x"], A::Unset, IfRoom("unset"), "Unset: the export removes it from the environment"),
    ]},
    Group { context: Context::Panes, title: "Any pane", bindings: &[
        key(&["/"], A::Search, Always("search"), "Search all components as you type"),
        key(&["s", "Ctrl-s"], A::Save, Always("save"), "Save the profile"),
        key(&["e"], A::Export, Always("export"), "Export to a file or the clipboard"),
        key(&["p"], A::Profiles, Always("profiles"), "Open, copy, rename or delete a profile"),
        key(&["P"], A::Presets, IfRoom("presets"), "Find a preset by symptom, and lay it over the profile"),
        key(&["!"], A::Findings, IfRoom("findings"), "List the findings of the profile and of this shell"),
        key(&["u"], A::Undo, IfRoom("undo"), "Undo"),
        key(&["Ctrl-r"], A::Redo, Never, "Redo"),
        key(&["g"], A::Gpus, IfRoom("GPUs"), "Show which GPUs a program will get"),
        key(&["A"], A::Apply, IfRoom("apply"), "Apply the profile to this shell and quit (needs the hook)"),
        key(&["+"], A::AddVariable, Never, "Add a variable by name, catalogued or not"),
        key(&["i"], A::Import, IfRoom("import"), "Import a file or this shell's variables"),
        key(&["r"], A::Release, IfRoom("release"), "Choose the ROCm release"),
        key(&["c"], A::Components, Never, "Choose a component from a list"),
        key(&["F"], A::NextFormat, Never, "Preview the next export format"),
        key(&["S"], A::SaveAs, Never, "Save under another name"),
        key(&["D"], A::Describe, Never, "Edit the profile's description"),
        key(&["R"], A::Recover, Never, "Recover unsaved edits from another window"),
        key(&["Tab"], A::NextPane, IfRoom("pane"), "Next pane; the details and the preview scroll"),
        key(&["Shift-Tab"], A::PreviousPane, Never, "Previous pane"),
        key(&["?"], A::Help, Always("help"), "Show the keys"),
        key(&["q"], A::Quit, Always("quit"), "Quit; asks if there are unsaved changes"),
    ]},
    Group { context: Context::Letters, title: "Where nothing is typed", bindings: &[
        key(&["k"], A::Move(Move::Up), Never, "Up"),
        key(&["j"], A::Move(Move::Down), Never, "Down"),
        key(&["Left", "h"], A::Move(Move::Left), Never, "Previous pane; on a narrow screen, previous component"),
        key(&["Right", "l"], A::Move(Move::Right), Never, "Next pane; on a narrow screen, next component"),
        key(&["Home"], A::Move(Move::First), Never, "First row"),
        key(&["End"], A::Move(Move::Last), Never, "Last row"),
    ]},
    Group { context: Context::Anywhere, title: "Anywhere", bindings: &[
        key(&["Up", "Ctrl-p"], A::Move(Move::Up), Never, "Up"),
        key(&["Down", "Ctrl-n"], A::Move(Move::Down), Never, "Down"),
        key(&["PgUp"], A::Move(Move::PageUp), Never, "Up a page"),
        key(&["PgDn"], A::Move(Move::PageDown), Never, "Down a page"),
        key(&["Esc"], A::Cancel, Always("back"), "Leave the search or dialog, and change nothing"),
        key(&["F1"], A::Help, Never, "Show the keys"),
        key(&["Ctrl-c"], A::Quit, Never, "Quit; a second time keeps unsaved edits for the next start"),
        key(&["Ctrl-z"], A::Suspend, Never, "Suspend"),
        key(&["Ctrl-l"], A::Redraw, Never, "Redraw the screen"),
    ]},
    Group { context: Context::Search, title: "Search", bindings: &[
        key(&["Enter", "Tab"], A::Confirm, Always("keep the results"), "Keep the results, with the best match selected"),
    ]},
    Group { context: Context::Editor, title: "Any editor", bindings: &[
        key(&["Enter"], A::Confirm, Always("apply"), "Apply"),
        key(&["Tab"], A::SwitchForm, IfRoom("type or pick"), "Switch between picking and typing; or just type"),
    ]},
    Group { context: Context::Line, title: "Typed values", bindings: &[
        key(&["Ctrl-t"], A::Raw, Always("as written"), "Export the text as written, whatever the catalogue thinks"),
    ]},
    Group { context: Context::Ticks, title: "Checkboxes", bindings: &[
        key(&["Space"], A::Toggle, Always("tick"), "Tick or untick; in a mask, typing a number ticks its bits"),
        key(&["a"], A::TickAll, Always("all"), "Tick every named bit, word, GPU or unit"),
        key(&["n"], A::TickNone, Always("none"), "Tick nothing: a mask is exactly 0"),
    ]},
    Group { context: Context::Words, title: "Word lists", bindings: &[
        key(&["^"], A::Invert, Always("all except"), "Mean all words except the ticked ones"),
    ]},
    Group { context: Context::Devices, title: "Device lists", bindings: &[
        key(&["K", "Shift-Up"], A::Reorder(Move::Up), Always("up"), "Move the GPU up the list"),
        key(&["J", "Shift-Down"], A::Reorder(Move::Down), Always("down"), "Move the GPU down the list"),
        key(&["U"], A::ByUuid, Always("by UUID"), "Name the GPUs by UUID, or by index"),
    ]},
    Group { context: Context::Units, title: "Compute unit masks", bindings: &[
        key(&["r"], A::TickRow, Always("row"), "Tick or untick the whole row"),
        key(&["g"], A::NextGpu, Always("next GPU"), "Go on to the next GPU's units"),
    ]},
    Group { context: Context::Export, title: "Export", bindings: &[
        key(&["Enter"], A::Confirm, Always("write"), "Write the file; Up and Down choose the format"),
        key(&["Ctrl-y"], A::Clipboard, Always("copy to clipboard"), "Send the text to the terminal's clipboard"),
        key(&["Ctrl-t"], A::SkipUnsets, Always("skip unsets"), "Leave out the variables to unset"),
    ]},
    Group { context: Context::Profiles, title: "Profiles", bindings: &[
        key(&["Enter"], A::Confirm, Always("open"), "Open"),
        key(&["n"], A::New, Always("new"), "Start an empty profile"),
        key(&["c"], A::Copy, Always("copy"), "Copy"),
        key(&["r"], A::Rename, Always("rename"), "Rename"),
        key(&["d", "Delete"], A::Delete, Always("delete"), "Delete, after asking"),
        key(&["P"], A::Presets, Always("presets"), "Go to the presets"),
    ]},
    Group { context: Context::Presets, title: "Presets", bindings: &[
        key(&["Enter"], A::Confirm, Always("lay over the profile"), "Lay the preset over the open profile"),
    ]},
    Group { context: Context::Findings, title: "Findings", bindings: &[
        key(&["Enter"], A::Confirm, Always("go to it"), "Go to the variable"),
        key(&["f"], A::Fix, Always("fix"), "Apply the fix"),
    ]},
    Group { context: Context::Question, title: "Questions", bindings: &[
        key(&["y"], A::Yes, Always("yes"), "Yes"),
        key(&["n"], A::No, Always("no"), "No"),
    ]},
    Group { context: Context::Reader, title: "Help and other texts", bindings: &[
        key(&["Enter", "q", "?"], A::Confirm, Never, "Close"),
    ]},
    Group { context: Context::Dialog, title: "Other dialogs", bindings: &[
        key(&["Enter"], A::Confirm, Always("ok"), "Confirm"),
    ]},
    ]
};

/// The bindings in force, the ones that decide first.
pub fn in_force(contexts: &[Context]) -> impl Iterator<Item = &'static Binding> {
    let group = |context: &Context| KEYS.iter().find(|group| group.context == *context);
    contexts.iter().chain(&[Context::Anywhere]).filter_map(group).flat_map(|group| group.bindings)
}

/// A key that the table lacks goes to the line editor, if there is one.
pub fn action(contexts: &[Context], key: KeyEvent) -> Option<Action> {
    let name = name(key);
    let bound = in_force(contexts).find(|binding| binding.keys.contains(&name.as_str()));
    bound
        .map(|it| it.action.clone())
        .or_else(|| to_input_request(&Event::Key(key)).map(Action::Type))
}

/// A key as the table spells it.
fn name(key: KeyEvent) -> String {
    let plain = match key.code {
        KeyCode::Char(' ') => "Space".into(),
        KeyCode::Char(letter) => letter.into(),
        KeyCode::F(number) => format!("F{number}"),
        KeyCode::PageUp => "PgUp".into(),
        KeyCode::PageDown => "PgDn".into(),
        KeyCode::BackTab => "Tab".into(),
        other => format!("{other:?}"),
    };
    match key.modifiers {
        KeyModifiers::CONTROL if plain == "j" => "Enter".into(),
        KeyModifiers::CONTROL => format!("Ctrl-{plain}"),
        KeyModifiers::SHIFT if !matches!(key.code, KeyCode::Char(_)) => format!("Shift-{plain}"),
        KeyModifiers::NONE | KeyModifiers::SHIFT => plain,
        _ => format!("Alt-{plain}"),
    }
}
