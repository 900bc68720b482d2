# The caller looks for the result in $v0.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   answer
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
answer: move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        li    $v0, 42
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
