//! JSON, for programs. Every value is a string.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Export, Format, Syntax};

pub static FORMAT: Format = Format {
    name: "json",
    summary: "JSON, for programs",
    file_name: "env.json",
    telltales: &[".json$"],
    syntax: Syntax::Whole(write),
};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    generator: Option<&'a str>,
    description: &'a str,
    env: BTreeMap<&'a str, &'a str>,
    unset: Vec<&'a str>,
}

fn write(export: &Export, generator: Option<&str>) -> String {
    let entries =
        || export.entries.iter().map(|entry| (entry.name.as_str(), entry.text.as_deref()));
    crate::text::json(&Document {
        generator,
        description: &export.description,
        env: entries().filter_map(|(name, text)| Some((name, text?))).collect(),
        unset: entries().filter(|(_, text)| text.is_none()).map(|(name, _)| name).collect(),
    })
}
