//! Reads the data files. A table that does not parse is reported, and the rest are still read.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use crate::schema::{Assets, Component, Named};

pub fn assets(root: &Path) -> (Assets, Vec<String>) {
    let mut loader = Loader::default();
    let mut assets = Assets {
        releases: loader.file(&root.join("releases.toml")).unwrap_or_default(),
        gfx: loader.file(&root.join("gfx-targets.toml")).unwrap_or_default(),
        code_loaders: loader.file(&root.join("code-loaders.toml")).unwrap_or_default(),
        ..Assets::default()
    };
    let shared = root.join("readers.toml");
    let readers = loader.file(&shared).unwrap_or_default();
    assets.readers = loader.tables(&shared, readers);

    for path in loader.folder(&root.join("catalog")) {
        let Some(mut tables) = loader.file::<Table>(&path) else { continue };
        if let Some(Value::Table(readers)) = tables.remove("reader") {
            assets.readers.extend(loader.tables(&path, readers));
        }
        let header = tables.remove("component").unwrap_or(Table::new().into());
        let Some(component) = loader.table::<Component>(&path, "component".into(), header) else {
            continue;
        };
        let variables = loader.tables(&path, tables).into_iter();
        assets.variables.extend(variables.map(|entry| (component.data.name.clone(), entry)));
        assets.components.push(component);
    }
    for path in loader.folder(&root.join("presets")) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let file = path.display().to_string();
        assets.presets.extend(loader.file(&path).map(|data| Named { file, name, data }));
    }

    assets.components.sort_by_key(|component| component.data.order);
    let rank = |name: &str| assets.components.iter().position(|it| it.data.name == name);
    // The order of every list. The sort is stable, so ties stay as their file has them.
    assets.variables.sort_by_key(|(owner, it)| (!it.data.common, it.data.topic, rank(owner)));
    (assets, loader.faults)
}

#[derive(Default)]
struct Loader {
    faults: Vec<String>,
}

impl Loader {
    fn note<T>(&mut self, place: String, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|error| self.faults.push(format!("{place}: {}", error.to_string()))).ok()
    }

    fn folder(&mut self, path: &Path) -> Vec<PathBuf> {
        let entries = self.note(path.display().to_string(), fs::read_dir(path));
        let mut paths: Vec<_> =
            entries.into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
        paths.sort();
        paths
    }

    fn file<T: DeserializeOwned>(&mut self, path: &Path) -> Option<T> {
        let text = self.note(path.display().to_string(), fs::read_to_string(path))?;
        self.note(path.display().to_string(), toml::from_str(&text))
    }

    fn tables<T: DeserializeOwned>(&mut self, path: &Path, tables: Table) -> Vec<Named<T>> {
        tables.into_iter().filter_map(|(name, value)| self.table(path, name, value)).collect()
    }

    fn table<T: DeserializeOwned>(
        &mut self,
        path: &Path,
        name: String,
        value: Value,
    ) -> Option<Named<T>> {
        let file = path.display().to_string();
        let data = self.note(format!("{file}: {name}"), value.try_into())?;
        Some(Named { file, name, data })
    }
}
