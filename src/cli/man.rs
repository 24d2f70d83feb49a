//! `man`: one page for every command. clap_mangen writes a page for each, so they are joined here.

use std::io;

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::{Cli, Exit, output};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rocm-envtui man | man -l -
  rocm-envtui man > ~/.local/share/man/man1/rocm-envtui.1")]
pub struct Args {}

type Section = fn(&Man, &mut dyn io::Write) -> io::Result<()>;

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        let summary = "browse, set, check and export AMD ROCm's environment variables";
        let mut page = render(&command, Man::render_title)?;
        page += ".nr HY 0\n.nh\n.ad l\n";
        page += &render(&command.clone().about(summary), Man::render_name_section)?;
        page += &render(&command, Man::render_synopsis_section)?;
        page += &render(&command, Man::render_description_section)?;
        page += &examples(&command);
        page += &render(&command, Man::render_options_section)?;
        page += ".SH COMMANDS\n";
        for command in command.get_subcommands() {
            page += &subsection(command)?;
        }
        output::print_exact(&(page + include_str!("../../assets/man-tail.roff")))?;
        Ok(Exit::Success)
    }
}

fn subsection(command: &Command) -> Result<String> {
    // The options that every command takes are given once, above.
    let own = command.clone().mut_args(|arg| {
        let hidden = arg.is_hide_set() || arg.is_global_set() || arg.get_id() == "help";
        arg.hide(hidden)
    });
    let name = command.get_bin_name().and_then(|name| name.split_once(' ')).map_or("", |it| it.1);
    let mut text = format!(".SS \"{name}\"\n");
    let sections: [Section; 3] = [
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ];
    for section in sections {
        // Without its heading.
        if let Some((_, body)) = render(&own, section)?.split_once(".SH ") {
            text += &format!(".PP\n{}", body.split_once('\n').map_or("", |(_, body)| body));
        }
    }
    text += &examples(command);
    command.get_subcommands().try_fold(text, |text, verb| Ok(text + &subsection(verb)?))
}

fn render(command: &Command, section: Section) -> Result<String> {
    let mut bytes = Vec::new();
    // clap's own line says more than the one that clap_mangen makes: `<LAYER>... -- <COMMAND>...`.
    let mut command = command.clone();
    let usage = command.render_usage().to_string().replace("Usage: ", "");
    section(&Man::new(command.override_usage(usage)), &mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}

/// The text that follows a command's help. An indented line is a command, and maybe a remark.
fn examples(command: &Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut roff = Roff::new();
    roff.control("PP", []);
    // The exit status has a section of its own.
    for line in text.lines().take_while(|line| !line.starts_with("Exit status")) {
        if let Some(example) = line.strip_prefix("  ") {
            let (command, remark) = example.split_once("  ").unwrap_or((example, ""));
            roff.control("br", []).text([roman("  "), bold(command)]);
            if !remark.is_empty() {
                roff.control("br", []).text([roman(format!("      {}", remark.trim()))]);
            }
        } else if line.is_empty() {
            roff.control("PP", []);
        } else {
            roff.text([roman(line)]);
        }
    }
    roff.render()
}
