//! Packs, from one file or from a manifest and the parts that the main thread downloads.

use std::collections::BTreeMap;

use undertone_core::{Manifest, ModelName};
use wasm_bindgen::prelude::*;

use crate::error::UndertoneError;

/// Listening does not wait for a model larger than this. The classical ones all fit in it together.
const SMALL_MODEL_BYTES: usize = 1_000_000;

#[wasm_bindgen]
pub struct Pack(pub(crate) undertone_core::Pack);

#[wasm_bindgen]
impl Pack {
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(bytes: &[u8], models: Vec<String>) -> Result<Self, UndertoneError> {
        Ok(Self(undertone_core::Pack::from_file(bytes, &models)?))
    }

    #[wasm_bindgen(getter)]
    pub fn labels(&self) -> Vec<String> {
        self.0.labels().to_vec()
    }

    #[wasm_bindgen(getter)]
    pub fn models(&self) -> Vec<String> {
        self.0.models().map(|(name, _)| name.to_string()).collect()
    }
}

/// Loads a pack in two steps, so that listening need not wait for a large model.
#[wasm_bindgen]
pub struct PackLoader {
    manifest: Manifest,
    all: Step,
    first: Step,
    parts: BTreeMap<String, Vec<u8>>,
}

struct Step {
    models: Vec<ModelName>,
    files: Vec<String>,
}

impl Step {
    fn new(manifest: &Manifest, models: Vec<ModelName>) -> Result<Self, UndertoneError> {
        Ok(Self { files: manifest.files(&models)?, models })
    }
}

#[wasm_bindgen]
impl PackLoader {
    #[wasm_bindgen(constructor)]
    pub fn new(manifest_json: &[u8], models: Vec<String>) -> Result<Self, UndertoneError> {
        let manifest = Manifest::parse(manifest_json)?;
        let all = manifest.choose(&models)?;
        let is_small = |name: &ModelName| {
            let sizes = manifest.models[name].iter().map(|part| part.bytes);
            sizes.fold(0, usize::saturating_add) <= SMALL_MODEL_BYTES
        };
        let small: Vec<_> = all.iter().copied().filter(is_small).collect();
        let first = if small.is_empty() { all.clone() } else { small };
        Ok(Self {
            all: Step::new(&manifest, all)?,
            first: Step::new(&manifest, first)?,
            manifest,
            parts: BTreeMap::new(),
        })
    }

    /// The parts that listening needs before it can start.
    #[wasm_bindgen(js_name = firstFiles)]
    pub fn first_files(&self) -> Vec<String> {
        self.first.files.clone()
    }

    #[wasm_bindgen(js_name = laterFiles)]
    pub fn later_files(&self) -> Vec<String> {
        self.all.files.iter().filter(|file| !self.first.files.contains(file)).cloned().collect()
    }

    pub fn add(&mut self, file: String, bytes: Vec<u8>) {
        self.parts.insert(file, bytes);
    }

    #[wasm_bindgen(getter)]
    pub fn complete(&self) -> bool {
        self.all.files.iter().all(|file| self.parts.contains_key(file))
    }

    /// All the models asked for, or until they are complete the first, which are never confident.
    pub fn pack(&self) -> Result<Pack, UndertoneError> {
        let assemble = |step: &Step| {
            let part = |file: &str| self.parts.get(file).map(Vec::as_slice);
            undertone_core::Pack::from_parts(&self.manifest, &step.models, part)
        };
        Ok(Pack(if self.complete() {
            assemble(&self.all)?
        } else {
            assemble(&self.first)?.provisional()
        }))
    }
}
