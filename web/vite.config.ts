import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react(), tailwind()],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  build: {
    // The content security policy allows no fonts in data: addresses.
    assetsInlineLimit: 0,
    // The page is served from the same machine, so one large file costs nothing.
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
  },
  server: {
    proxy: {
      "/api": {
        target: process.env.REINS_URL ?? "http://127.0.0.1:7346",
        changeOrigin: false,
        headers: { Authorization: `Bearer ${process.env.REINS_TOKEN ?? ""}` },
      },
    },
  },
  test: { include: ["src/**/*.test.ts"] },
});
