//! The backslash escapes of `$'…'`.

/// The text between the quotes, decoded. Nothing if shells or locales differ on it.
pub fn decode(quoted: &str) -> Option<String> {
    let (mut bytes, mut rest) = (Vec::new(), quoted);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let letter = escaped.bytes().next().filter(u8::is_ascii)?;
        rest = &escaped[1..];
        match letter {
            b'0'..=b'7' => {
                rest = escaped;
                bytes.push(u8::try_from(number(&mut rest, 8, 3)?).ok()?);
            }
            b'x' => bytes.push(u8::try_from(number(&mut rest, 16, 2)?).ok()?),
            b'u' | b'U' => {
                let code = number(&mut rest, 16, if letter == b'u' { 4 } else { 8 })?;
                bytes.push(u8::try_from(code).ok().filter(u8::is_ascii)?);
            }
            _ => {
                let at = b"abeEfnrtv\\'\"?".iter().position(|&known| known == letter)?;
                bytes.push(b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?"[at]);
            }
        }
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

fn number(text: &mut &str, base: u32, most_digits: usize) -> Option<u32> {
    let length = text.chars().take(most_digits).take_while(|c| c.is_digit(base)).count();
    let digits;
    (digits, *text) = text.split_at(length);
    u32::from_str_radix(digits, base).ok()
}
