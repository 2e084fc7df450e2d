//! A bar chart of how far each benchmark row leads its fastest peer.

use std::fmt::Write;

const LEFT: f64 = 150.0;
const ROW: f64 = 17.0;

/// The width of a doubling.
const OCTAVE: f64 = 78.0;

/// An SVG of `(row, lead)`, the least lead first, on a logarithmic scale.
pub fn leads(mut rows: Vec<(String, f64)>) -> Result<String, std::fmt::Error> {
    rows.sort_by(|a, b| a.1.total_cmp(&b.1));
    let x = |lead: f64| LEFT + OCTAVE * lead.clamp(0.5, 128.0).log2();
    let (width, bottom) = (x(128.0) + 50.0, 30.0 + ROW * rows.len() as f64);
    let mut svg = String::new();
    writeln!(
        svg,
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {}" font-family="sans-serif" font-size="12" fill="#222">"##,
        bottom + 8.0
    )?;
    writeln!(
        svg,
        r##"<title>Times as fast as the fastest peer</title><rect width="100%" height="100%" fill="#fff"/>"##
    )?;
    for lead in (0..8).map(|doublings| f64::from(1 << doublings)) {
        let at = x(lead);
        writeln!(
            svg,
            r##"<path d="M{at} 24V{bottom}" stroke="#ddd"/><text x="{at}" y="18" text-anchor="middle">{lead}×</text>"##
        )?;
    }
    for (index, (name, lead)) in rows.iter().enumerate() {
        let (top, end) = (30.0 + ROW * index as f64, x(*lead));
        let (colour, text) = (if *lead >= 2.0 { "#2a7f9e" } else { "#d08a2e" }, top + 11.0);
        writeln!(svg, r#"<text x="{}" y="{text}" text-anchor="end">{name}</text>"#, LEFT - 8.0)?;
        writeln!(svg, r#"<path d="M{LEFT} {top}H{end:.1}v13H{LEFT}z" fill="{colour}"/>"#)?;
        writeln!(svg, r#"<text x="{:.1}" y="{text}">{lead:.1}</text>"#, end.max(LEFT) + 4.0)?;
    }
    Ok(svg + "</svg>\n")
}
