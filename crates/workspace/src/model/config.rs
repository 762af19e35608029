//! The choice of a language model, which is kept in `model.json` for all projects.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use reins_agents::Model;
use reins_agents::model::{
    Diagnosis, Key, LocalServer, PRESETS, Preset, Provider, Refusals, Settings, diagnose,
    find_local_servers, local_addresses,
};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use utoipa::ToSchema;

use crate::lock::lock;
use crate::storage::DataFolder;
use crate::{Error, Result};

/// The version of the stored form.
const FORMAT: u32 = 1;

/// What the person enters. With no model, nothing is sent.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct ModelChoice {
    /// Left out, the address shows it.
    provider: Option<Provider>,
    base_url: String,
    model: String,
    /// Left out, it stays as it is, as long as the server is the same. Empty removes it.
    key: Option<String>,
    /// It holds for assistants too, and so counts with no model.
    send_values: bool,
}

#[derive(Serialize, Deserialize)]
struct ModelFile {
    format: u32,
    #[serde(flatten)]
    choice: ModelChoice,
}

/// The settings as the page may see them, which is without the key.
#[derive(Serialize, ToSchema)]
pub struct ModelSettings {
    provider: Option<Provider>,
    base_url: String,
    model: String,
    has_key: bool,
    send_values: bool,
    /// Why the settings cannot be used.
    problem: Option<String>,
    presets: Vec<Preset>,
}

/// Reads, tests and changes the choice of a model.
#[derive(Clone)]
pub struct ModelConfig {
    folder: Arc<DataFolder>,
    /// What the endpoint of these settings has refused.
    refusals: Arc<Mutex<Option<(Settings, Refusals)>>>,
}

impl ModelConfig {
    pub(crate) fn new(folder: Arc<DataFolder>) -> Self {
        Self {
            folder,
            refusals: Arc::default(),
        }
    }

    fn model_file(&self) -> PathBuf {
        self.folder.root().join("model.json")
    }

    fn stored_choice(&self) -> Result<Option<ModelChoice>> {
        let text = match fs::read_to_string(self.model_file()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            text => text?,
        };
        // The parser's own message could quote the key.
        let stored = serde_json::from_str::<ModelFile>(&text)
            .ok()
            .filter(|stored| stored.format <= FORMAT);
        let unreadable =
            || Error::Refused("The model's settings cannot be read. Enter them again.".into());
        Ok(Some(stored.ok_or_else(unreadable)?.choice))
    }

    /// What was saved in the app, or else the environment's.
    fn settings(&self) -> Result<Option<Settings>> {
        match self.stored_choice()? {
            Some(choice) if choice.base_url.is_empty() => Ok(None),
            Some(choice) => choice.settings().map(Some),
            None => Ok(Settings::from_env()?),
        }
    }

    /// Settings that cannot be used count as none; the page shows their problem.
    pub(super) fn model(&self) -> Option<Model> {
        let settings = self
            .settings()
            .ok()?
            .filter(|settings| !settings.model.is_empty())?;
        let mut known = lock(&self.refusals);
        known.take_if(|(earlier, _)| *earlier != settings);
        let (_, refusals) = known.get_or_insert_with(|| (settings.clone(), Refusals::default()));
        Some(Model::new(settings).with_refusals(refusals.clone()))
    }

    /// Whether a model or an assistant may see cells. Not if the settings cannot be read.
    pub(crate) fn allows_values(&self) -> bool {
        self.stored_choice().is_ok_and(|choice| {
            choice.map_or_else(Settings::env_allows_values, |choice| choice.send_values)
        })
    }

    /// Asks the usual local servers for their models.
    pub fn find_local(&self) -> Result<Vec<LocalServer>> {
        Ok(find_local_servers(&local_addresses()?)?)
    }

    /// The settings in force, or why they cannot be used.
    pub fn describe(&self) -> ModelSettings {
        let (settings, problem) = match self.settings() {
            Ok(settings) => (settings, None),
            Err(error) => (None, Some(error.to_string())),
        };
        ModelSettings {
            base_url: settings
                .as_ref()
                .map(|settings| settings.base_url().to_owned())
                .unwrap_or_default(),
            has_key: settings
                .as_ref()
                .is_some_and(|settings| !settings.key.reveal().is_empty()),
            provider: settings.as_ref().map(|settings| settings.provider),
            send_values: self.allows_values(),
            model: settings.map(|settings| settings.model).unwrap_or_default(),
            problem,
            presets: PRESETS.to_vec(),
        }
    }

    /// Saves a choice. An empty address turns the model off.
    pub fn choose(&self, choice: ModelChoice) -> Result<ModelSettings> {
        let choice = match choice.base_url.trim() {
            "" => ModelChoice {
                send_values: choice.send_values,
                ..ModelChoice::default()
            },
            _ => self.with_stored_key(choice)?,
        };
        // A temporary file can be read by its owner alone, and stays so when it is moved.
        let mut file = NamedTempFile::new_in(self.folder.scratch())?;
        file.write_all(&serde_json::to_vec_pretty(&ModelFile {
            format: FORMAT,
            choice,
        })?)?;
        file.as_file().sync_all()?;
        file.persist(self.model_file()).map_err(io::Error::from)?;
        Ok(self.describe())
    }

    /// Tries a choice on its endpoint, and saves nothing.
    pub fn test(&self, choice: ModelChoice) -> Result<Diagnosis> {
        Ok(diagnose(&self.with_stored_key(choice)?.settings()?)?)
    }

    fn with_stored_key(&self, choice: ModelChoice) -> Result<ModelChoice> {
        let wanted = choice.settings()?;
        let stored = self.stored_choice().ok().flatten().filter(|stored| {
            stored
                .settings()
                .is_ok_and(|stored| stored.is_same_server(&wanted))
        });
        Ok(ModelChoice {
            key: choice.key.or(stored.and_then(|stored| stored.key)),
            ..choice
        })
    }
}

impl ModelChoice {
    /// The environment's key serves for its own server, and is never copied to a file.
    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::new(
            &self.base_url,
            &self.model,
            Key::new(self.key.as_deref().unwrap_or_default())?,
        )?;
        settings.send_values = self.send_values;
        settings.provider = self.provider.unwrap_or(settings.provider);
        if let Ok(Some(ambient)) = Settings::from_env() {
            settings.timeout = ambient.timeout;
            if self.key.is_none() && ambient.is_same_server(&settings) {
                settings.key = ambient.key;
            }
        }
        Ok(settings)
    }
}
