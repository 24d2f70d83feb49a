//! `check`: what ROCm will do with an environment or a profile.

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use serde::Serialize;

use super::report::{self, JsonFinding};
use super::{Common, Exit, output};
use crate::catalog;
use crate::check::{self, Context, RULES, Subject};
use crate::launch::{Launch, State};
use crate::machine::topology::Topology;
use crate::profile::store::Origin;
use crate::text::count;

/// Find the settings that ROCm misreads or ignores
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rocm-envtui check                    this shell's environment
  rocm-envtui check --profile trace")]
pub struct Args {
    /// Check a profile instead of the current environment
    #[arg(long)]
    profile: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Leave out a rule's findings; may be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(RULES.iter().map(|rule| rule.name)))]
    ignore: Vec<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    variables: Vec<JsonVariable<'a>>,
    findings: Vec<JsonFinding<'a>>,
}

#[derive(Serialize)]
struct JsonVariable<'a> {
    name: &'a str,
    state: &'static str,
    value: Option<&'a str>,
    scope: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<usize>,
}

impl Args {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let (launch, subject, file) = match &self.profile {
            None => (Launch::current(), Subject::Environment, None),
            Some(name) => {
                let opened = common.store.open(name)?;
                let path = common.store.path(name).ok().filter(|_| opened.origin == Origin::File);
                (opened.launch(), Subject::Profile, path.map(|it| it.display().to_string()))
            }
        };
        let topology = Topology::load()?;
        let mut findings =
            check::check(&launch, Context { topology: Some(&topology), ..common.context(subject) });
        findings.retain(|finding| !self.ignore.iter().any(|rule| rule == finding.rule));
        let variables = variables(&launch, file.as_deref());
        if self.json {
            let findings = findings.iter().map(|it| JsonFinding::of(it, file.as_deref())).collect();
            output::print_json(&Json { variables, findings })?;
        } else {
            let blocks = String::from_iter(findings.iter().map(|it| report::block(it) + "\n"));
            let tally = check::tally(&findings).unwrap_or("No faults".into());
            output::print(&format!(
                "{blocks}{tally} in {}\n",
                count(variables.len(), "ROCm variable")
            ))?;
        }
        Ok(Exit::found_if(check::has_faults(&findings)))
    }
}

fn variables<'a>(launch: &'a Launch, file: Option<&'a str>) -> Vec<JsonVariable<'a>> {
    let ours = launch.variables.iter().filter(|(name, _)| catalog::is_ours(name));
    Vec::from_iter(ours.map(|(name, assignment)| JsonVariable {
        name,
        state: match assignment.state {
            State::Set(_) => "set",
            State::Unset => "unset",
            State::Dynamic => "dynamic",
        },
        value: launch.text(name),
        scope: launch.scope.as_deref(),
        file,
        line: assignment.place.as_ref().map(|place| place.line),
    }))
}
