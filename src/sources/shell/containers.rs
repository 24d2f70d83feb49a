//! What a container is given by the command that starts it.

use std::collections::BTreeSet;

use super::flow::Shell;
use super::wrappers::{Change, Fields, Start, value_of};
use crate::sources::names::is_among;

/// The long options that take no value.
const FLAGS: &str = "--detach --init --interactive --no-healthcheck --oom-kill-disable --privileged \
    --publish-all --quiet --read-only --rm --sig-proxy --tty --disable-content-trust --use-api-socket \
    --env-host --no-hosts --replace --rmi --build --no-deps --no-TTY --remove-orphans --service-ports";

/// `docker run` and its kin, which pass on what `-e` gives and nothing else. Returns the command that
/// is run inside the container, or nothing if no container is.
pub fn run<'a, 't>(
    start: &mut Start<'a, 't>,
    fields: Fields<'a, 't>,
    shell: &mut Shell<'t>,
) -> Option<Fields<'a, 't>> {
    let groups = fields.iter().take_while(|it| it.is("container") || it.is("compose")).count();
    let (verb, mut fields) = fields[groups..].split_first()?;
    if !is_among(verb.known()?, "run create exec") {
        return None;
    }
    let (before, mut passed, mut inherits) = (start.changes.len(), BTreeSet::new(), false);
    while let Some((first, mut rest)) = fields.split_first() {
        let letters = first.text.strip_prefix('-');
        // In `-ite NAME=1`, the last letter is the option that takes the value.
        let valued = letters.map(|it| it.trim_start_matches(['d', 'i', 't', 'P', 'q', 'T']));
        let given = match valued {
            Some("e") => rest.split_first().map(|(value, after)| (value.clone(), after)),
            _ => value_of(fields, "-e", "--env"),
        };
        if let Some((field, after)) = given {
            rest = after;
            if !start.set(&field, shell) {
                passed.extend(
                    field.known().filter(|it| shell.variables.is_ours(it)).map(String::from),
                );
            }
        } else if let Some(valued) = valued {
            start.names_a_file |= first.text.starts_with("--env-file");
            inherits |= first.is("--env-host");
            let is_long =
                valued.starts_with('-') && !valued.contains('=') && !is_among(&first.text, FLAGS);
            let takes_a_value = !first.is_open && (is_long || valued.len() == 1);
            // An option that is not listed here may take none.
            if takes_a_value && rest.first().is_some_and(|it| !it.text.starts_with('-')) {
                rest = &rest[1..];
            }
        } else if !first.is_open || !first.text.is_empty() {
            // The image. A word that is wholly unknown may be more options instead.
            fields = rest;
            break;
        }
        fields = rest;
    }
    if !inherits {
        start.changes.insert(before, Change::KeepOnly(passed));
    }
    // An entry point may do anything with its arguments, so only `env` is looked into.
    Some(if fields.first().is_some_and(|it| it.is("env")) { fields } else { &[] })
}
