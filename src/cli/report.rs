//! Findings as text and as JSON.

use serde::Serialize;

use super::output::{self, BOLD, hanging, style_of};
use crate::check::{Finding, Severity};

#[derive(Serialize)]
pub struct JsonFinding<'a> {
    rule: &'static str,
    severity: Severity,
    variable: &'a str,
    scope: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<usize>,
    message: &'a str,
    fix: &'a str,
}

impl<'a> JsonFinding<'a> {
    pub fn of(finding: &'a Finding, file: Option<&'a str>) -> Self {
        Self {
            rule: finding.rule,
            severity: finding.severity,
            variable: &finding.variable,
            scope: finding.scope.as_deref(),
            file,
            line: finding.place.as_ref().map(|place| place.line),
            message: &finding.message,
            fix: &finding.fix.advice,
        }
    }
}

/// `error[misread]`.
fn label(finding: &Finding) -> String {
    let style = style_of(finding.severity);
    format!("{style}{}[{}]{style:#}", finding.severity.label(), finding.rule)
}

/// A finding that has no source to show.
pub fn block(finding: &Finding) -> String {
    hanging("", &format!("{}: {}", label(finding), finding.message))
        + &hanging(&format!("  {BOLD}fix:{BOLD:#} "), &finding.fix.advice)
}

/// One line each on standard error, for commands whose result is something else.
pub fn briefly(findings: &[Finding]) {
    for finding in findings {
        let (label, message, fix) = (label(finding), &finding.message, &finding.fix.advice);
        output::say(format_args!("{label}: {message}. Fix: {fix}"));
    }
}
