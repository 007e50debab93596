"""pygame-ce, with the update in numpy. Same command line and output as bench.h.

Options: premultiplied, rle, trim.
"""
import os
import sys
import time

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1", OPENBLAS_NUM_THREADS="1")
import numpy as np
import pygame

data, workload, frames, config, out = sys.argv[1:]
options = config.split("+")
size, layers = {"dolls": (64, 6), "circles": (0, 0)}.get(workload, (32, 1))
table = np.loadtxt(f"{data}/{workload}.csv", delimiter=",", skiprows=1)
position, velocity = table[:, 0:2].copy(), table[:, 2:4].copy()
frame, angle, spin = table[:, 4].astype(int), table[:, 5].copy(), table[:, 6]
radii, colours = table[:, 7].tolist(), table[:, 8:].astype(int).tolist()
limit = np.array([1280 - size, 720 - size])

screen = pygame.display.set_mode((1280, 720), depth=32)
flags = pygame.BLEND_PREMULTIPLIED if "premultiplied" in options else 0
cells, corners = [], []
if size:
    sheet = pygame.image.load(f"{data}/{workload}.png").convert_alpha()
    columns = sheet.get_width() // size
    for i in range(layers * columns):
        cell = sheet.subsurface(i % columns * size, i // columns * size, size, size)
        box = cell.get_bounding_rect() if "trim" in options else cell.get_rect()
        cell = cell.subsurface(box).copy()
        if flags:
            cell = cell.premul_alpha()
        if "rle" in options:
            cell.set_alpha(255, pygame.RLEACCEL)
        cells.append(cell)
        corners.append(box.topleft)
offsets = np.array(corners)
if workload == "rotated":  # no tinted blit: each sprite gets its own scaled, tinted copy up front
    tinted = [pygame.transform.scale(cells[0], (48, 48)) for _ in colours]
    for image, colour in zip(tinted, colours):
        image.fill(colour, special_flags=pygame.BLEND_RGB_MULT)


def update() -> None:
    position[:] += velocity / 60
    bounced = np.where(position > limit, 2 * limit - position, np.abs(position))
    np.negative(velocity, out=velocity, where=bounced != position)
    position[:] = bounced
    angle[:] += spin / 60


def draw(step: int) -> None:
    screen.fill(0x202030)
    if workload == "circles":
        for colour, centre, radius in zip(colours, position.tolist(), radii):
            pygame.draw.aacircle(screen, colour, centre, radius)
    elif workload == "rotated":
        for image, centre, degrees in zip(tinted, (position.astype(int) + 16).tolist(), angle.tolist()):
            image = pygame.transform.rotate(image, -degrees)
            screen.blit(image, image.get_rect(center=centre), None, flags)
    else:
        column = (frame + step // 6) % 8 if layers > 1 else frame
        index = column[:, None] + np.arange(layers) * columns
        xs, ys = (position.astype(int)[:, None] + offsets[index]).reshape(-1, 2).T.tolist()
        screen.fblits(zip(map(cells.__getitem__, index.ravel().tolist()), zip(xs, ys)), flags)


print(pygame.version.ver)
for step in range(1, int(frames) + 1):
    start = time.perf_counter()
    update()
    draw(step)
    print(f"{(time.perf_counter() - start) * 1000:.4f}")
with open(out, "wb") as file:
    file.write(pygame.image.tobytes(screen, "BGRA"))
