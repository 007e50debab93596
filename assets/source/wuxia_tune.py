"""Writes the adventure's music, assets/wuxia/tune.wav. Run it with Python 3.10 or later."""

from sounds import melody, mix, save, triangle


def main() -> None:
    """Four bars on the pentatonic scale, which lead back to their start."""
    lead = "A4- C5 D5 E5- G5 E5 D5- E5 C5 A4--- G4- A4 C5 D5- E5 G5 E5 D5 C5 G4 A4---"
    bass = "A2--- E3--- D3--- A2--- G2--- D3--- E3--- A2---"
    save("../wuxia/tune", mix(melody(triangle, lead, 0.27, 0.2), melody(triangle, bass, 0.27, 0.14)))


if __name__ == "__main__":
    main()
