// Pictures on their way to the robot, and back.
import { _ } from "../texts.js";

const LONGEST_SIDE = 800;

// The browser reads more kinds than the tablet does, such as SVG. Drawing a picture again also turns it upright, makes
// it small, and drops the place where it was taken.
export async function forTheTablet(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode();
  } catch {
    throw new Error(_("{file} is not a picture that this browser can open. Save it as JPEG or PNG.", { file: file.name }));
  } finally {
    URL.revokeObjectURL(image.src);
  }
  const scale = Math.min(LONGEST_SIDE / Math.max(image.width, image.height), file.type === "image/svg+xml" ? Infinity : 1);
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, width, height);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, file.type === "image/jpeg" ? "image/jpeg" : "image/png", 0.9));
  return new File([blob], file.name);
}

export const tabletAddress = (overview, path, query) => `tablet/${path}?${new URLSearchParams({ key: overview.tablet_key, ...query })}`;
