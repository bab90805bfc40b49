; This also runs during an update, when all of it must stay. Models and tasks in ~\.homeswarm are always kept.
!macro customUnInstall
  ${ifNot} ${isUpdated}
    ; First, or the commands below would start the app again.
    Delete "$PROFILE\.homeswarm\app.json"
    System::Call 'Kernel32::SetEnvironmentVariable(t "ELECTRON_RUN_AS_NODE", t "1")'
    ExecWait '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "$INSTDIR\resources\app\dist\homeswarm.cjs" clients remove'
    ExecWait '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "$INSTDIR\resources\app\dist\homeswarm.cjs" stop'
    ; The daemon answers just before its process ends, and until then it holds the executable.
    Sleep 1000
    Delete "$LOCALAPPDATA\Microsoft\WindowsApps\homeswarm.cmd"
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"
  ${endIf}
!macroend
