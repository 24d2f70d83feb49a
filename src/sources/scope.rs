//! Picks one of a file's launches, for the commands that work on a single environment.

use super::Contents;
use crate::launch::Launch;
use crate::text::{quoted, series};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScopeError {
    #[error("it starts programs with different settings; choose {} with --scope", list(.0))]
    Needed(Vec<String>),
    #[error("it has no scope {}; {}", quoted(asked), choice(scopes))]
    Unknown { asked: String, scopes: Vec<String> },
}

impl Contents {
    /// The launch of that scope, or with none, the one that stands for them all.
    pub fn launch(&self, scope: Option<&str>) -> Result<Launch, ScopeError> {
        let scopes = || Vec::from_iter(self.launches.iter().filter_map(|it| it.scope.clone()));
        if let Some(asked) = scope {
            let found = self.launches.iter().find(|it| it.scope.as_deref() == scope);
            return found
                .cloned()
                .ok_or_else(|| ScopeError::Unknown { asked: asked.into(), scopes: scopes() });
        }
        let mut setting = self.launches.iter().filter(|it| !it.variables.is_empty());
        let first = setting.next().or(self.launches.first());
        match first {
            Some(first) if setting.any(|other| !first.states().eq(other.states())) => {
                Err(ScopeError::Needed(scopes()))
            }
            _ => Ok(first.cloned().unwrap_or_default()),
        }
    }
}

fn list(scopes: &[String]) -> String {
    const MOST_NAMED: usize = 20;
    let more = (scopes.len() > MOST_NAMED).then(|| "another that `check --json` lists".into());
    series(scopes.iter().take(MOST_NAMED).map(|scope| quoted(scope)).chain(more), "or")
}

fn choice(scopes: &[String]) -> String {
    if scopes.is_empty() {
        "it has no scopes, so leave --scope out".into()
    } else {
        format!("choose {}", list(scopes))
    }
}
