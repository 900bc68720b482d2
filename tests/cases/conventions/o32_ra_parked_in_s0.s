# $ra waits in $s0, and the return goes through another register.
main:   jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $s0, 0($sp)
        move  $s0, $ra
        jal   g
        move  $t9, $s0
        lw    $s0, 0($sp)
        addiu $sp, $sp, 8
        jr    $t9
g:      jr    $ra
