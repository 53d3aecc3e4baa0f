//! A program's inputs, from raw bytes or from a picture.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};
use tileplan::program::{ElementType, Port, Program};

use crate::compile::describe;
use crate::text::counted;

/// The bytes of all the inputs, and how the file was read. An error goes on from the file's name.
pub fn read(program: &Program, file: Vec<u8>) -> Result<(Vec<u8>, String), String> {
    let ports = Vec::from_iter(program.inputs());
    let needed: usize = ports.iter().map(Port::bytes).sum();
    let inputs = Vec::from_iter(ports.iter().map(describe)).join("; then ");
    if let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(&file) {
        match (decode(&file, format), &ports[..]) {
            (Ok(picture), [port]) => {
                let shape = Vec::from_iter(port.shape());
                return pixels(&picture, &shape, port.element_type());
            }
            (Ok(_), _) => return Err(format!("is one picture, but the model takes {inputs}")),
            // Raw bytes can start as a picture does.
            (Err(_), _) if file.len() == needed => {}
            (Err(error), _) => return Err(format!("cannot be read as a picture: {error}")),
        }
    }
    let found = counted(file.len(), "byte");
    if file.len() != needed {
        return Err(format!(
            "is no PNG or JPEG, and has {found} where the model takes {needed}: {inputs}"
        ));
    }
    Ok((file, format!("raw data of {found}")))
}

/// The picture as a viewer shows it, in bounded memory.
fn decode(file: &[u8], format: ImageFormat) -> ImageResult<DynamicImage> {
    let mut decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn pixels(
    picture: &DynamicImage,
    shape: &[usize],
    element: ElementType,
) -> Result<(Vec<u8>, String), String> {
    let (height, width, channels, is_planar) = match *shape {
        [1, height, width, channels @ (1 | 3)] => (height, width, channels, false),
        [1, channels @ (1 | 3), height, width] => (height, width, channels, true),
        [1, height, width] => (height, width, 1, false),
        _ => {
            return Err(format!(
                "is a picture, but the model's input has the shape {shape:?}"
            ));
        }
    };
    let found = (picture.width() as usize, picture.height() as usize);
    if found != (width, height) {
        return Err(format!(
            "is {} × {} pixels, but the model takes {width} × {height}; resize it",
            found.0, found.1
        ));
    }
    if picture.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX) {
        return Err("has transparent pixels, which have no one value; give it a background".into());
    }
    let (mut values, colours) = match channels {
        1 => (picture.to_luma8().into_raw(), "grey"),
        _ => (picture.to_rgb8().into_raw(), "RGB"),
    };
    if is_planar {
        let plane = |channel| values.iter().skip(channel).step_by(channels).copied();
        values = (0..channels).flat_map(plane).collect();
    }
    let values = values.into_iter();
    let (bytes, rule) = match element {
        ElementType::Int8 => (
            values.map(|pixel| pixel.wrapping_sub(128)).collect(),
            "pixel − 128",
        ),
        ElementType::UInt8 => (values.collect(), "the pixel itself"),
        ElementType::Float32 => {
            let scaled = values.map(|pixel| f32::from(pixel) / 255.0);
            (scaled.flat_map(f32::to_le_bytes).collect(), "pixel / 255")
        }
        other => return Err(format!("is a picture, but the model takes {other:?}")),
    };
    Ok((
        bytes,
        format!("{width} × {height} {colours} pixels, each as {rule}"),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_follow_the_inputs_type_and_shape() {
        let picture = image::RgbImage::from_raw(2, 1, vec![0, 51, 255, 128, 128, 128]).unwrap();
        let picture = DynamicImage::from(picture);
        let read = |shape: &[usize], element| pixels(&picture, shape, element).map(|read| read.0);
        let int8 = [-128, -77, 127, 0, 0, 0].map(i8::cast_unsigned);
        assert_eq!(read(&[1, 1, 2, 3], ElementType::Int8).unwrap(), int8);
        assert_eq!(
            read(&[1, 3, 1, 2], ElementType::UInt8).unwrap(),
            [0, 128, 51, 128, 255, 128]
        );
        assert_eq!(read(&[1, 1, 2], ElementType::UInt8).unwrap()[1], 128);
        let floats = [0.0, 0.2, 1.0].map(f32::to_le_bytes);
        assert_eq!(
            read(&[1, 1, 2, 3], ElementType::Float32).unwrap()[..12],
            *floats.as_flattened()
        );
        assert!(
            read(&[1, 2], ElementType::Int8)
                .unwrap_err()
                .contains("[1, 2]")
        );
    }
}
