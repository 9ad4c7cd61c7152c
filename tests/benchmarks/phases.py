"""The phase labeller against a plain stillness threshold, on simulated practices that it was not trained on.

Each decides, live, whether the newest frame is a hold. The threshold is the best one for these very practices.
"""

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

from gcn.input_windows import PHASE_WINDOW_FRAMES
from kiosk.models.torch_modules import phase_labeller
from kiosk.training.phase_batches import simulated_practices
from poses.families import PHASES, Phase

SPEED, SPREAD = -5, -3  # columns of the features: across the picture, and of acceleration


def main():
    features, labels = simulated_practices(40, seed=1000)
    windows, labels = (
        sliding_window_view(features, PHASE_WINDOW_FRAMES, axis=0).swapaxes(1, 2),
        labels[PHASE_WINDOW_FRAMES - 1 :],
    )
    holding = labels == PHASES.index(Phase.HOLDING)
    with torch.inference_mode():
        chances = torch.cat(
            [phase_labeller()(batch)[:, -1].softmax(-1) for batch in torch.tensor(windows).split(2048)]
        ).numpy()
    answers = {"LSTM": chances[:, PHASES.index(Phase.HOLDING)] > 0.5}
    for name, column in (("speed", SPEED), ("spread of acceleration", SPREAD)):
        stills = [windows[:, -frames:, column].mean(axis=1) for frames in (1, 3, 5)]
        tries = (still < limit for still in stills for limit in np.quantile(still, np.linspace(0.3, 0.9, 61)))
        answers[f"threshold on {name}"] = max(tries, key=lambda answer: (answer == holding).mean())
    print(f"{len(labels)} frames; all four phases right in {(chances.argmax(axis=1) == labels).mean():.1%}")
    for name, answer in answers.items():
        print(f"{name}: right in {(answer == holding).mean():.1%}, moves taken for holds {answer[~holding].mean():.1%}")


if __name__ == "__main__":
    main()
