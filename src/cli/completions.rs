//! `completions`: a script for each shell, which calls this command back at every Tab.
//!
//! The scripts are ours, because clap's lose the word at bash's `=`. The arguments get their
//! candidates here rather than where they are declared, so that no other command pays for them.

mod candidates;

use std::ffi::{OsStr, OsString};

use anyhow::Result;
use clap::{Arg, Command, CommandFactory, ValueHint};
use clap_complete::engine::{self, ArgValueCompleter, CompletionCandidate};

use super::shell::Shell;
use super::{Cli, Exit, output};
use crate::text::visible;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eval \"$(rocm-envtui completions bash)\"    in ~/.bashrc
  eval \"$(rocm-envtui completions zsh)\"     in ~/.zshrc, after compinit
  rocm-envtui completions fish | source     in ~/.config/fish/config.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
    /// A command line whose last word is to be completed
    #[arg(last = true, hide = true)]
    words: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        match self.shell {
            _ if !self.words.is_empty() => output::print_exact(&complete(self.words)),
            Shell::Bash => output::print_exact(include_str!("../../assets/shell/complete.bash")),
            Shell::Zsh => output::print_exact(include_str!("../../assets/shell/complete.zsh")),
            Shell::Fish => output::print_exact(include_str!("../../assets/shell/complete.fish")),
        }?;
        Ok(Exit::Success)
    }
}

/// A line for each candidate: the whole word, a tab, and what it means. With none, the shell offers
/// files, which it quotes and expands better than we could.
fn complete(words: Vec<OsString>) -> String {
    let last = words.len() - 1;
    let wants_options = words[last].as_encoded_bytes().starts_with(b"-");
    let mut command = Cli::command();
    command.build();
    let found =
        engine::complete(&mut with_candidates(command), words, last, None).unwrap_or_default();
    String::from_iter(found.iter().filter_map(|candidate| {
        let word = candidate.get_value().to_str()?;
        let help = candidate.get_help().map(ToString::to_string).unwrap_or_default();
        let wanted = !candidate.is_hide_set() && (wants_options || !word.starts_with('-'));
        wanted
            .then(|| format!("{}\t{}\n", visible(word), visible(help.lines().next().unwrap_or(""))))
    }))
}

fn with_candidates(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let completed = |arg: Arg| match offer(&name, &arg) {
        Some(offer) => arg.add(ArgValueCompleter::new(move |typed: &OsStr| {
            let candidate = |(word, help): (String, String)| {
                CompletionCandidate::new(word).help(Some(help.into()))
            };
            offer(&typed.to_string_lossy()).into_iter().map(candidate).collect()
        })),
        None if arg.get_value_hint() == ValueHint::AnyPath => arg.value_hint(ValueHint::Other),
        None => arg,
    };
    command.mut_args(completed).mut_subcommands(with_candidates)
}

/// What an argument takes, by the name that its help gives it.
fn offer(command: &str, arg: &Arg) -> Option<fn(&str) -> candidates::Found> {
    Some(match (command, arg.get_value_names()?.first()?.as_str()) {
        ("rename" | "delete", "PROFILE") => candidates::saved_profiles,
        (_, "PROFILE") => candidates::profiles,
        (_, "LAYER") => candidates::layers,
        (_, "NAME=VALUE") => candidates::assignments,
        (_, "NAME[=TEXT]") => candidates::literal_assignments,
        (_, "NAME" | "QUERY") if arg.get_long().is_none() => candidates::names,
        (_, "COMPONENT") => candidates::components,
        (_, "X.Y") => candidates::releases,
        _ => return None,
    })
}
