// Lights: radial gradients are added on the ambient colour, and the level is multiplied by that picture.
// Options: async1, async2 (banded rendering on 1 or 2 threads; default is immediate), boxes (fill no circles).
#include <blend2d.h>

#include "bench.h"

constexpr uint32_t LEVEL = 0xffd2b48c, AMBIENT = 0xff202840;
constexpr int STOPS = 32;

int main(int argc, char** argv) {
    Bench bench(argc, argv);
    BLImage target, light(WIDTH, HEIGHT, BL_FORMAT_PRGB32);
    target.createFromData(WIDTH, HEIGHT, BL_FORMAT_PRGB32, bench.pixels, WIDTH * 4);

    // Each gradient is made once, so that its table of colours is kept.
    std::vector<BLGradient> gradients;
    for (const Object& o : bench.objects) {
        BLGradient gradient(BLRadialGradientValues(0, 0, 0, 0, o.radius));
        for (int stop = 0; stop <= STOPS; stop++) {
            double along = double(stop) / STOPS, amount = pow(1 - along * along, 2);
            gradient.addStop(along, BLRgba32(lround(o.r * amount), lround(o.g * amount), lround(o.b * amount)));
        }
        gradients.push_back(gradient);
    }

    BLContextCreateInfo info{};
    info.threadCount = bench.option("async2") ? 2 : bench.option("async1") ? 1 : 0;
    BLContext lights, level;
    if (lights.begin(light, info) != BL_SUCCESS || level.begin(target, info) != BL_SUCCESS)
        fail("cannot create a Blend2D context");
    // A second image over the same pixels, since one that is being drawn on cannot be a source.
    BLImageData data;
    light.getData(&data);
    BLImage source;
    source.createFromData(WIDTH, HEIGHT, BL_FORMAT_PRGB32, data.pixelData, data.stride);
    bool boxes = bench.option("boxes");

    bench.run("Blend2D", [&] {
        lights.setCompOp(BL_COMP_OP_SRC_COPY);
        lights.fillAll(BLRgba32(AMBIENT));
        lights.setCompOp(BL_COMP_OP_PLUS);
        for (size_t i = 0; i < gradients.size(); i++) {
            const Object& o = bench.objects[i];
            lights.setTransform(BLMatrix2D::makeTranslation(o.x, o.y));
            if (boxes) lights.fillRect(BLRect(-o.radius, -o.radius, 2 * o.radius, 2 * o.radius), gradients[i]);
            else lights.fillCircle(0, 0, o.radius, gradients[i]);
        }
        lights.resetTransform();
        lights.flush(BL_CONTEXT_FLUSH_SYNC);

        level.setCompOp(BL_COMP_OP_SRC_COPY);
        level.fillAll(BLRgba32(LEVEL));
        level.setCompOp(BL_COMP_OP_MULTIPLY);
        level.blitImage(BLPointI(0, 0), source);
        level.flush(BL_CONTEXT_FLUSH_SYNC);
    });
}
