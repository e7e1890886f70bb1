//! Whisper's weights: from Hugging Face by name or from a folder, and into a pack.

use crate::cache;
use crate::files::write_whole;
use anyhow::{Context, Result, ensure};
use candle_core::safetensors::BufferedSafetensors;
use candle_core::{DType, Device, Tensor};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use undertone_core::neural::{Encoder, LAYERS, Weights};
use ureq::tls::{RootCerts, TlsConfig};

const TINY: &str = "openai/whisper-tiny";
const FILE: &str = "model.safetensors";
const PREFIX: &str = "model.encoder.";
/// Whisper tiny's file has 151 MB.
const MAX_DOWNLOAD_BYTES: u64 = 400_000_000;

/// By Whisper's own names. A convolution is a matrix, with its taps one after another in each row.
pub type Tensors = BTreeMap<String, Tensor>;

/// A folder, or a name on Hugging Face. It is read on first use, and its clones share what was read.
#[derive(Clone)]
pub struct Whisper {
    source: String,
    tensors: Arc<OnceLock<Tensors>>,
}

impl Default for Whisper {
    fn default() -> Self {
        Self::new(TINY)
    }
}

impl Whisper {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), tensors: Arc::default() }
    }

    fn folder(&self) -> Option<&Path> {
        Some(Path::new(&self.source)).filter(|path| path.is_dir())
    }

    /// The layers that we use. A download is kept in `cache`.
    pub(super) fn tensors(&self, cache: Option<&Path>) -> Result<Tensors> {
        if let Some(tensors) = self.tensors.get() {
            return Ok(tensors.clone());
        }
        let source = &self.source;
        let kept =
            cache.map(|folder| folder.join(format!("{}.safetensors", source.replace('/', "--"))));
        let local = self
            .folder()
            .map(|folder| folder.join(FILE))
            .or(kept.clone().filter(|kept| kept.is_file()));
        let bytes = match &local {
            Some(path) => std::fs::read(path).with_context(|| path.display().to_string())?,
            None => download(source).with_context(|| format!("cannot download {source}; with no network, give --whisper a folder that holds its {FILE}"))?,
        };
        let tensors = read(bytes.clone())
            .with_context(|| format!("the weights of {source} cannot be read"))?;
        ensure!(
            Encoder::load(&self.quantise(&tensors)?).is_some(),
            "{source} does not have the shape of {TINY}"
        );
        if let (None, Some(kept), Some(folder)) = (local, kept, cache) {
            cache::make_folder(folder)?;
            write_whole(&kept, &bytes)?;
        }
        Ok(self.tensors.get_or_init(|| tensors).clone())
    }

    pub(super) fn quantise(&self, tensors: &Tensors) -> Result<Weights> {
        // A folder's path is nobody else's business, and a pack gets passed around.
        let name = if self.folder().is_some() { TINY } else { &self.source };
        let mut weights = Weights::new(format!(
            "Derived from the encoder of {name}. Whisper is copyright 2022 OpenAI, and its weights on Hugging Face are under the \
             Apache License 2.0 (https://www.apache.org/licenses/LICENSE-2.0). Changed: cut to {LAYERS} layers, perhaps \
             fine-tuned, and rounded to 8 bits."
        ));
        for (name, tensor) in tensors {
            match tensor.rank() {
                1 => weights.insert_vector(name, tensor.to_vec1()?),
                _ => weights.insert_matrix(name, &tensor.to_vec2()?),
            }
        }
        Ok(weights)
    }
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, which public weights do not need"
)]
fn download(name: &str) -> Result<Vec<u8>> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .build();
    let agent = ureq::Agent::config_builder().tls_config(tls).build().new_agent();
    let mut response =
        agent.get(format!("https://huggingface.co/{name}/resolve/main/{FILE}")).call()?;
    Ok(response.body_mut().with_config().limit(MAX_DOWNLOAD_BYTES).read_to_vec()?)
}

fn read(bytes: Vec<u8>) -> Result<Tensors> {
    let file = BufferedSafetensors::new(bytes)?;
    let wanted = |name: &&str| {
        name.starts_with("conv")
            || (0..LAYERS).any(|layer| name.starts_with(&format!("layers.{layer}.")))
    };
    let mut tensors = Tensors::new();
    for (whole_name, _) in file.tensors() {
        let Some(name) = whole_name.strip_prefix(PREFIX).filter(wanted) else { continue };
        let tensor = file.load(&whole_name, &Device::Cpu)?.to_dtype(DType::F32)?;
        tensors.insert(
            name.to_owned(),
            if tensor.rank() == 3 { tensor.transpose(1, 2)?.flatten_from(1)? } else { tensor },
        );
    }
    Ok(tensors)
}
