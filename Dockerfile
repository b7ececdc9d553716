# Not yet built on a Docker engine. The commands were run outside one, on Node 24, and the result passed the
# health check as a user without root. The base images, their network and the volumes' permissions are untested.
FROM node:24-slim AS build
WORKDIR /source
COPY . .
# Packing builds. The image gets what the npm package holds, with the lock file's dependencies.
# Pruning drops the build tools that better-auth names as optional peers.
RUN npm ci --ignore-scripts \
 && npm pack \
 && tar -xzf robotswatch-*.tgz \
 && npm ci --ignore-scripts --omit=dev --workspaces=false \
 && npm prune --ignore-scripts --omit=dev --workspaces=false --legacy-peer-deps \
 && mv node_modules package/

FROM node:24-slim
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 WORKER_PORT=3000 DATA_DIR=/data
COPY --from=build /source/package /app
RUN ln -s /app/apps/cli/dist/main.js /usr/local/bin/robotswatch \
 && install -d -o node -g node -m 700 /data
USER node
WORKDIR /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["robotswatch"]
CMD ["serve"]
