// Sends the browser's webcam to the demo on this computer, which keeps only the newest picture, in memory.
const LONGEST_SIDE = 640;
const PERIOD_MS = 1000 / 15;

export class Webcam {
  get isOn() {
    return Boolean(this.stream?.active);
  }

  // Resolves when the webcam is switched off or unplugged, and rejects if it cannot be had.
  async run(onStart) {
    this.stream = await navigator.mediaDevices.getUserMedia({ video: { width: LONGEST_SIDE, height: 480, facingMode: "user" } });
    try {
      const video = Object.assign(document.createElement("video"), { srcObject: this.stream, muted: true, playsInline: true });
      await video.play();
      onStart();
      const scale = LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight);
      const canvas = new OffscreenCanvas(Math.round(scale * video.videoWidth), Math.round(scale * video.videoHeight));
      while (this.isOn) {
        const pause = new Promise((resolve) => setTimeout(resolve, PERIOD_MS));
        canvas.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0, canvas.width, canvas.height);
        await fetch("api/webcam", { method: "PUT", body: await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 }) });
        await pause;
      }
    } finally {
      this.stop();
      await fetch("api/webcam", { method: "DELETE" });
    }
  }

  stop() {
    for (const track of this.stream?.getTracks() ?? []) track.stop();
  }
}
