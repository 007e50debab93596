//! Gives a Windows program a game's title and icon, which Explorer, the taskbar and the Task Manager show.

use std::error::Error;

use editpe::constants::{CODE_PAGE_ID_EN_US, LANGUAGE_ID_EN_US, VS_FILE_DESCRIPTION, VS_PRODUCT_NAME};
use editpe::types::VersionU16;
use editpe::{Image, VersionInfo, VersionStringTable};

use super::Failure;
use super::icon::Icon;

/// The most characters of a title that are kept. All the texts together must fit in 64 KiB.
const LONGEST_TITLE: usize = 200;

pub fn with_title_and_icon(program: &[u8], title: &str, icon: Option<&Icon>) -> Result<Vec<u8>, Failure> {
    edit(program, title, icon).map_err(|error| {
        let message = format!("the Windows player cannot be given the game's title and icon: {error}");
        Failure::new(message, "install Paperstage again")
    })
}

fn edit(program: &[u8], title: &str, icon: Option<&Icon>) -> Result<Vec<u8>, Box<dyn Error>> {
    let title: String = title.replace(char::is_control, " ").chars().take(LONGEST_TITLE).collect();
    let texts = VersionStringTable {
        key: format!("{LANGUAGE_ID_EN_US:04X}{CODE_PAGE_ID_EN_US:04X}"),
        strings: [VS_FILE_DESCRIPTION, VS_PRODUCT_NAME]
            .into_iter()
            .map(|key| (key.into(), title.clone()))
            .collect(),
    };
    let language = VersionU16 { major: LANGUAGE_ID_EN_US, minor: CODE_PAGE_ID_EN_US };

    let mut image = Image::parse(program)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    resources.set_version_info(&VersionInfo {
        strings: vec![texts],
        vars: vec![language],
        ..VersionInfo::default()
    })?;
    if let Some(icon) = icon {
        resources.set_main_icon(icon.ico())?;
    }
    image.set_resource_directory(resources)?;
    Ok(image.data().to_vec())
}
