@echo off
rem Double-click this to build Rollbook for Windows.
py -3 "%~dp0bundle.py" && start "" "%~dp0..\dist"
pause
