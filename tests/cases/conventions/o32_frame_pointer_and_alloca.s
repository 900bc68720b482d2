# The frame grows as it runs, and is freed through $fp.
main:   li    $a0, 12
        jal   f
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $fp, 0($sp)
        move  $fp, $sp
        subu  $sp, $sp, $a0
        sw    $a0, -4($fp)
        lw    $v0, -4($fp)
        move  $sp, $fp
        lw    $fp, 0($sp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
