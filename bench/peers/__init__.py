"""The workloads in other tools. Each tool has a program of its own, so that none pays for another's imports."""
