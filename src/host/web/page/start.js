// `pack --web` joins these scripts, with this one last. The others only declare things, so the playground loads them too.

{
  const page = new Page();
  Object.assign(window, { paperstage: page.start().catch((error) => page.giveUp(error)) });
}
