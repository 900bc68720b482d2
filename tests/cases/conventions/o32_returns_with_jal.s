# seven gets back to main, but as a new call.
main:   jal   seven
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
seven:  li    $v0, 7
        jal   $ra
