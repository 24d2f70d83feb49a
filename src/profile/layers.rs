//! Layers on the command line: profiles and `NAME=VALUE`, each laid over those before it.

use super::store::{self, Store};
use super::{Profile, Refused, Setting};
use crate::files::show;
use crate::text::Lines;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Refused(#[from] Refused),
    #[error("{place}: {name}: {why}")]
    Invalid { place: String, name: String, why: String },
}

/// The layers as one profile, every setting of which can be spelled.
pub fn merge(store: &Store, layers: &[String]) -> Result<Profile, Error> {
    let mut merged = Profile::default();
    let mut opened = Vec::new();
    for layer in layers {
        if let Some((name, typed)) = assignment(layer) {
            merged.settings.insert(name.into(), Setting::typed(name, typed)?);
            continue;
        }
        let layer = store.open(layer)?;
        merged.layer(layer.profile());
        opened.push(layer);
    }
    let descriptions = opened.iter().map(|layer| layer.profile().description.as_str());
    merged.description = Vec::from_iter(descriptions.filter(|it| !it.is_empty())).join("\n");

    // Only now, since a later layer may have replaced the faulty setting.
    let faulty = merged.settings.iter().find_map(|(name, it)| Some((name, it.spell(name).err()?)));
    let Some((name, why)) = faulty else { return Ok(merged) };
    let place = opened.iter().rev().find_map(|layer| {
        let line = Lines::of(&layer.text).at(layer.decoded.spans.get(name)?.start);
        Some(format!("{}:{line}", show(&store.path(&layer.name).ok()?)))
    });
    Err(Error::Invalid { place: place.unwrap_or_default(), name: name.clone(), why: why.into() })
}

/// `NAME=VALUE`, as opposed to a profile, whose path may hold a `=` after a slash.
pub fn assignment(layer: &str) -> Option<(&str, &str)> {
    layer.split_once('=').filter(|(name, _)| !name.contains('/'))
}
