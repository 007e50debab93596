//! The tile numbers of a layer or a chunk, in each of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::node::{Node, Value, whole};
use super::problem;
use crate::assets::AssetError;

/// Exactly `count` numbers, row by row. `holder` is the `layer` itself or one of its chunks.
pub fn tile_numbers(layer: &Node, holder: &Node, count: usize) -> Result<Vec<u32>, AssetError> {
    let wrong = |what: &str| holder.wrong(format!("the tiles of layer `{}` {what}", layer.text("name")));
    let numbers: Option<Vec<u32>> = match (holder.get("data"), layer.text("encoding")) {
        (Some(Value::List(list)), _) => list.iter().map(|item| item.number().and_then(whole)).collect(),
        (Some(Value::Text(text)), "base64") => {
            let bytes = unpack(layer, text, count * 4)?.ok_or_else(|| wrong("are damaged"))?;
            Some(bytes.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect())
        }
        (Some(Value::Text(text)), "csv" | "") => {
            let words = text.split([',', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty());
            words.map(|word| word.parse().ok()).collect()
        }
        (Some(Value::Text(_)), other) => return Err(unknown(layer, "encoding", other)),
        _ => Some(Vec::new()),
    };
    match numbers {
        None => Err(wrong("are not all whole numbers")),
        Some(numbers) if numbers.len() > count => Err(wrong(&format!("are more than its {count} cells"))),
        Some(numbers) if numbers.len() < count => {
            Err(wrong(&format!("fill only {} of its {count} cells", numbers.len())))
        }
        Some(numbers) => Ok(numbers),
    }
}

/// Inflates at most one tile past `size`: enough to tell that there are too many.
fn unpack(layer: &Node, text: &str, size: usize) -> Result<Option<Vec<u8>>, AssetError> {
    let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    let Ok(packed) = STANDARD_NO_PAD.decode(digits) else { return Ok(None) };
    let inflate = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(size as u64 + 4).read_to_end(&mut bytes).ok().map(|_| bytes)
    };
    Ok(match layer.text("compression") {
        "" => Some(packed),
        "gzip" => inflate(&mut GzDecoder::new(&packed[..])),
        "zlib" => inflate(&mut ZlibDecoder::new(&packed[..])),
        "zstd" => StreamingDecoder::new(&packed[..]).ok().and_then(|mut source| inflate(&mut source)),
        other => return Err(unknown(layer, "compression", other)),
    })
}

fn unknown(layer: &Node, what: &str, name: &str) -> AssetError {
    let help = "in Tiled, set the map's Tile Layer Format to CSV or Base64";
    problem(layer.line, format!("layer `{}` has the unknown {what} `{name}`", layer.text("name")), help)
}
