//! The `env:` block of a Kubernetes container.

use super::quoting::yaml;
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "kubernetes",
    summary: "a Kubernetes env: block",
    file_name: "k8s-env.yaml",
    telltales: &["k8s", "kube", "deployment.y", "pod.y"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: true,
        opening: Some(("env:", "env: []")),
        names: Names::Any,
        set,
        unset: None,
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    Ok(format!("  - name: {}\n    value: {}", yaml(name), yaml(text)))
}
