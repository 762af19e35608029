//! Adds what we trained to the base model's weights, and leaves the sum in `OUT_DIR` at a byte for
//! each number. Without the base model it leaves empty files, and the parser says that it is absent.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use sha2::{Digest, Sha256};

type Outcome<T> = Result<T, Box<dyn Error>>;

const MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const WEIGHTS: (&str, &str) = (
    "model.safetensors",
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
);
const VOCABULARY: (&str, &str) = (
    "vocab.txt",
    "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
);

fn main() -> Outcome<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    println!("cargo::rerun-if-changed=trained.safetensors");
    println!("cargo::rerun-if-env-changed=REINS_BASE_MODEL");
    println!("cargo::rerun-if-env-changed=HF_ENDPOINT");
    let base = fetch(WEIGHTS, &out).and_then(|weights| Ok((weights, fetch(VOCABULARY, &out)?)));
    let (weights, vocabulary) = match base {
        Ok((weights, vocabulary)) => (
            merge(&weights, &fs::read("trained.safetensors")?)?,
            vocabulary,
        ),
        // A folder that was named must be right.
        Err(error) if env::var_os("REINS_BASE_MODEL").is_some() => return Err(error),
        Err(error) => {
            println!(
                "cargo::warning=Reins will not understand requests in free words: {error}. Build again \
                 with a network, or set REINS_BASE_MODEL to a folder that holds {MODEL}."
            );
            // A file that is not there makes the next build try again.
            println!("cargo::rerun-if-changed={}", out.join("absent").display());
            Default::default()
        }
    };
    fs::write(out.join("weights.safetensors"), weights)?;
    Ok(fs::write(out.join("pieces.txt"), vocabulary)?)
}

/// A file of the base model, from the folder that the person named, an earlier build or the hub.
fn fetch((name, hash): (&str, &str), out: &Path) -> Outcome<Vec<u8>> {
    let read = |folder: &Path| -> Outcome<Vec<u8>> {
        let path = folder.join(name);
        let bytes = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let found: String = Sha256::digest(&bytes)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        if found != hash {
            return Err(format!("{} is not that of {MODEL} at {REVISION}", path.display()).into());
        }
        Ok(bytes)
    };
    if let Some(folder) = env::var_os("REINS_BASE_MODEL") {
        return read(Path::new(&folder));
    }
    read(out).or_else(|_| {
        let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
        let status = Command::new("curl")
            .args([
                "--fail",
                "--silent",
                "--location",
                "--connect-timeout",
                "20",
                "--speed-time",
                "120",
                "--output",
            ])
            .arg(out.join(name))
            .args(["--url", &format!("{hub}/{MODEL}/resolve/{REVISION}/{name}")])
            .status()
            .map_err(|error| format!("curl did not start ({error})"))?;
        if !status.success() {
            return Err(format!("{name} could not be downloaded from {hub}").into());
        }
        read(out)
    })
}

fn floats(tensor: &TensorView<'_>) -> Vec<f32> {
    let (numbers, _) = tensor.data().as_chunks();
    numbers
        .iter()
        .map(|bytes| f32::from_le_bytes(*bytes))
        .collect()
}

/// Tensors of bytes are changes to the base, with three digits of base six in each. Others are whole.
fn merge(base: &[u8], trained: &[u8]) -> Outcome<Vec<u8>> {
    let (base, trained) = (
        SafeTensors::deserialize(base)?,
        SafeTensors::deserialize(trained)?,
    );
    let words = "embeddings.word_embeddings.weight";
    let mut matrices = vec![(
        words.to_owned(),
        base.tensor(words)?.shape().to_vec(),
        floats(&base.tensor(words)?),
    )];
    let mut merged = BTreeMap::new();
    for (name, tensor) in trained.iter() {
        if tensor.dtype() == Dtype::U8 {
            let start = base.tensor(name)?;
            let mut numbers = floats(&start);
            let steps = floats(&trained.tensor(&format!("{name}.step"))?);
            let width = start.shape()[1];
            for (at, (three, byte)) in numbers.chunks_mut(3).zip(tensor.data()).enumerate() {
                let step = steps[at * 3 / width];
                three[0] += (f32::from(byte % 6) - 2.5) * step;
                three[1] += (f32::from(byte / 6 % 6) - 2.5) * step;
                three[2] += (f32::from(byte / 36) - 2.5) * step;
            }
            matrices.push((name.to_owned(), start.shape().to_vec(), numbers));
        } else if !name.ends_with(".step") {
            merged.insert(
                name.to_owned(),
                (
                    tensor.dtype(),
                    tensor.shape().to_vec(),
                    tensor.data().to_vec(),
                ),
            );
        }
    }
    for (name, shape, numbers) in matrices {
        let (mut bytes, mut scales) = (Vec::with_capacity(numbers.len()), Vec::new());
        for row in numbers.chunks(shape[1]) {
            let scale = row
                .iter()
                .fold(f32::MIN_POSITIVE, |most, number| most.max(number.abs()))
                / 127.0;
            bytes.extend(
                row.iter()
                    .map(|number| (number / scale).round() as i8 as u8),
            );
            scales.extend(scale.to_le_bytes());
        }
        merged.insert(
            format!("{name}.scale"),
            (Dtype::F32, vec![shape[0]], scales),
        );
        merged.insert(name, (Dtype::I8, shape, bytes));
    }
    let views = merged.iter().map(|(name, (kind, shape, bytes))| {
        Ok((name, TensorView::new(*kind, shape.clone(), bytes)?))
    });
    Ok(safetensors::serialize(
        views.collect::<Outcome<Vec<_>>>()?,
        None,
    )?)
}
