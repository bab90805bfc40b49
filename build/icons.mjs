// Draws every PNG, ICO and ICNS from the two SVG files in resources/icons. Run it after changing one, and commit.
// It needs Chromium: `node build/icons.mjs [path of chromium]`.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { chromium } from 'playwright-core';

const INK = '#1c1917';
const MOODS = { idle: '#fbbf24', loading: '#7dd3fc', working: '#4ade80', paused: '#d6d3d1', error: '#f87171' };
const ICNS_TYPES = { ic11: 32, ic12: 64, ic07: 128, ic13: 256, ic08: 256, ic14: 512, ic09: 512, ic10: 1024 };

const browser = await chromium.launch({ executablePath: process.argv[2] ?? '/usr/bin/chromium' });
const page = await browser.newPage();

async function png(svg, size) {
  const base64 = await page.evaluate(
    async ([source, pixels]) => {
      const image = new globalThis.Image();
      image.src = `data:image/svg+xml,${encodeURIComponent(source)}`;
      await image.decode();
      const canvas = Object.assign(globalThis.document.createElement('canvas'), { width: pixels, height: pixels });
      canvas.getContext('2d').drawImage(image, 0, 0, pixels, pixels);
      return canvas.toDataURL().split(',')[1];
    },
    [svg, size],
  );
  return Buffer.from(base64, 'base64');
}

async function ico(svg, sizes) {
  const images = await Promise.all(sizes.map((size) => png(svg, size)));
  const head = Buffer.alloc(6 + 16 * sizes.length);
  head.writeUInt16LE(1, 2);
  head.writeUInt16LE(sizes.length, 4);
  let offset = head.length;
  for (const [index, image] of images.entries()) {
    const entry = head.subarray(6 + 16 * index);
    entry.set([sizes[index] % 256, sizes[index] % 256, 0, 0, 1, 0, 32, 0]);
    entry.writeUInt32LE(image.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += image.length;
  }
  return Buffer.concat([head, ...images]);
}

async function icns(svg) {
  const block = (type, body) => {
    const head = Buffer.from(`${type}    `);
    head.writeUInt32BE(8 + body.length, 4);
    return Buffer.concat([head, body]);
  };
  const blocks = Object.entries(ICNS_TYPES).map(async ([type, size]) => block(type, await png(svg, size)));
  return block('icns', Buffer.concat(await Promise.all(blocks)));
}

async function save(path, bytes) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, await bytes);
}

// macOS wants the margin that the drawing has. The other systems want the icon to fill its square.
const withMargin = await readFile('resources/icons/app.svg', 'utf8');
const filled = withMargin.replace('viewBox="0 0 1024 1024"', 'viewBox="84 84 856 856"');
await save('resources/icons/app.png', png(filled, 256));
await save('build/icon.icns', icns(withMargin));
await save('build/icon.ico', ico(filled, [16, 24, 32, 48, 64, 256]));
for (const size of [32, 48, 128, 256, 512]) await save(`build/icons/${size}x${size}.png`, png(filled, size));

const [shapes] = /^.*<\/defs>/s.exec(await readFile('resources/icons/tray.svg', 'utf8'));
const drawing = (house, sign, mood) => `<use href="#house" ${house}/><use href="#${mood}" fill="${sign}"/>`;
for (const [mood, colour] of Object.entries(MOODS)) {
  const coloured = `${shapes}${drawing(`fill="${colour}" stroke="${INK}"`, INK, mood)}</svg>`;
  await save(`resources/icons/tray/${mood}.png`, png(coloured, 64));
  await save(`resources/icons/tray/${mood}.ico`, ico(coloured, [16, 20, 24, 32, 48]));

  // A template has no colour, so the moods that call for a look are solid and the others are outlines.
  const solid = `<mask id="cut">${drawing('fill="#fff" stroke="#fff"', '#000', mood)}</mask>
    <rect width="16" height="16" mask="url(#cut)"/>`;
  const outline = `<g opacity="${mood === 'paused' ? 0.55 : 1}">
    ${drawing('fill="none" stroke="#000" stroke-width="1.2"', '#000', mood)}</g>`;
  const template = `${shapes}${mood === 'working' || mood === 'error' ? solid : outline}</svg>`;
  await save(`resources/icons/tray/${mood}Template.png`, png(template, 16));
  await save(`resources/icons/tray/${mood}Template@2x.png`, png(template, 32));
}
await browser.close();
