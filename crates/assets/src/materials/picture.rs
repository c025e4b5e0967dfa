//! Decodes PNG and JPEG, within limits.

use std::fmt;
use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::{Error, Result};

pub(super) const MAX_IMAGE_BYTES: u64 = 256 << 20;
const MAX_SIDE: usize = 8192;
/// A larger picture is shrunk to this.
const MAX_KEPT_SIDE: usize = 2048;
/// For all the pictures of one file: 512 MiB.
const MAX_KEPT_PIXELS: usize = 128 << 20;

pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Rows from the top, in sRGB with alpha.
    pub pixels: Vec<[u8; 4]>,
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} by {})", self.width, self.height)
    }
}

/// The longest side that each of this many pictures may keep.
pub(super) fn side_for(count: usize) -> usize {
    let mut side = MAX_KEPT_SIDE;
    while count * side * side > MAX_KEPT_PIXELS {
        side /= 2;
    }
    side
}

impl Picture {
    /// The bytes say which format they are, since a file's name often lies.
    pub(super) fn decode(bytes: &[u8], longest_side: usize) -> Result<Self> {
        let mut picture = match bytes {
            [0x89, b'P', b'N', b'G', ..] => decode_png(bytes)?,
            [0xff, 0xd8, ..] => decode_jpeg(bytes)?,
            _ => return Err(Error::new("only PNG and JPEG can be read")),
        };
        while picture.width.max(picture.height) > longest_side {
            picture = picture.halved();
        }
        Ok(picture)
    }

    /// From pixels that are grey or RGB, either with alpha or without.
    fn new(width: usize, height: usize, channels: usize, bytes: &[u8]) -> Result<Self> {
        let rgba = |pixel: &[u8]| match *pixel {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            [r, g, b] => [r, g, b, u8::MAX],
            _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
        };
        let pixels: Vec<_> = bytes.chunks_exact(channels).map(rgba).collect();
        if pixels.len() != width * height {
            return Err(damaged("its pixels do not fill it"));
        }
        Ok(Self { width, height, pixels })
    }

    fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let height = self.height.div_ceil(2);
        let mut pixels = Vec::with_capacity(width * height);
        for rows in self.pixels.chunks(2 * self.width) {
            // An odd last row or column stands for its missing neighbour too.
            let upper = &rows[..self.width];
            let lower = &rows[rows.len() - self.width..];
            for left in (0..self.width).step_by(2) {
                let right = (left + 1).min(self.width - 1);
                let mut sum = [2_u16; 4];
                for pixel in [upper[left], upper[right], lower[left], lower[right]] {
                    for channel in 0..4 {
                        sum[channel] += u16::from(pixel[channel]);
                    }
                }
                pixels.push(sum.map(|sum| (sum / 4) as u8));
            }
        }
        Self { width, height, pixels }
    }
}

fn damaged(cause: impl fmt::Display) -> Error {
    Error::new(format!("it is damaged ({})", cause.to_string().trim()))
}

fn check_size(width: usize, height: usize) -> Result<()> {
    if width.max(height) > MAX_SIDE {
        let message =
            format!("it is {width} by {height} pixels, and the limit is {MAX_SIDE} a side");
        return Err(Error::new(message));
    }
    if width == 0 || height == 0 {
        return Err(damaged("it has no pixels"));
    }
    Ok(())
}

fn decode_png(bytes: &[u8]) -> Result<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let header = decoder.read_header_info().map_err(damaged)?;
    check_size(header.width as usize, header.height as usize)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut buffer).map_err(damaged)?;
    buffer.truncate(frame.buffer_size());
    check_size(frame.width as usize, frame.height as usize)?;
    Picture::new(frame.width as usize, frame.height as usize, frame.color_type.samples(), &buffer)
}

fn decode_jpeg(bytes: &[u8]) -> Result<Picture> {
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width, height)?;
    Picture::new(width, height, 3, &decoder.decode().map_err(damaged)?)
}
